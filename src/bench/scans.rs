//! Casting alone: many cameras and no pictures.

use std::time::Duration;

use super::{Case, Contender, Measurement, Subject, TrialError};
use crate::render::gpu::Kernel;
use crate::render::{Depths, Scan, reference};
use crate::world::Camera;

/// Rays for each camera.
pub const SCAN_COLUMNS: u32 = 256;
/// Successive turns by this angle spread evenly over the circle, however many there are.
const GOLDEN_ANGLE_DEG: f64 = 137.507_764;

/// Times subjects as they scan from cameras along a case's path, taking turns.
#[derive(Debug)]
pub struct ScanTrial<'a> {
    case: &'a Case,
    cameras: Vec<Camera>,
    clock: fn() -> Duration,
    contenders: Vec<Contender<'a>>,
    /// The first contender's, and the present one's.
    depths: [Depths; 2],
}

impl<'a> ScanTrial<'a> {
    /// Warms up those of the subjects that can scan.
    pub async fn start(
        case: &'a Case,
        cameras: u32,
        subjects: impl IntoIterator<Item = &'a mut Subject>,
        clock: fn() -> Duration,
    ) -> Result<Self, TrialError> {
        let scanners = subjects.into_iter().filter(|subject| match subject {
            Subject::Gpu(backend) => backend.kernel == Kernel::Strips,
            other => other.draws_the_plan(),
        });
        let mut trial = Self {
            case,
            cameras: (0..cameras).map(|index| case.path.camera(index, cameras)).collect(),
            clock,
            contenders: scanners.map(Contender::new).collect(),
            depths: Default::default(),
        };
        trial.round().await?;
        trial.contenders.iter_mut().for_each(|it| it.measurement = Measurement::default());
        Ok(trial)
    }

    /// Turns the cameras, and has each subject scan once.
    pub async fn round(&mut self) -> Result<(), TrialError> {
        for (camera, index) in self.cameras.iter_mut().zip(1..) {
            camera.angle_deg = (camera.angle_deg + GOLDEN_ANGLE_DEG * f64::from(index)) % 360.0;
        }
        let first = self.contenders.first().map_or("", |it| it.subject.name());
        for (index, Contender { subject, measurement }) in self.contenders.iter_mut().enumerate() {
            let depths = &mut self.depths[index.min(1)];
            let mut lap = super::trial::stopwatch(self.clock);
            let scan = Scan::new(&self.case.scene, &self.cameras, SCAN_COLUMNS, 90.0)
                .expect("the command line keeps the cameras within the limits");
            measurement.setup.push(lap());
            if let Subject::Gpu(backend) = subject {
                let gpu = backend.gpu.clone();
                let scanner = backend.submit_scan(&scan)?;
                gpu.finish().await?;
                measurement.draw.push(lap());
                scanner.read(depths).await?;
                measurement.readback.push(lap());
            } else {
                match subject {
                    Subject::Cpu(renderer) => renderer.scan(&scan, depths),
                    _ => reference::scan(&scan, depths),
                }
                measurement.draw.push(lap());
            }
            if index > 0 && self.depths[0] != self.depths[1] {
                return Err(TrialError::Disagreement(first, subject.name()));
            }
        }
        Ok(())
    }

    /// The subjects with their times.
    pub fn finish(self) -> Vec<Contender<'a>> {
        self.contenders
    }
}
