//! The input of each frame of a run: a plan or a batch to draw, or a scan to cast.

use super::{Case, RunError};
#[cfg(feature = "cli")]
use crate::render::{Batch, BatchPlan};
use crate::render::{Plan, Scan, Settings, Setup, Size};
use crate::world::Camera;

/// The rays of each camera in a scan.
pub const SCAN_COLUMNS: u32 = 256;
/// The size of each picture in a batch.
#[cfg(feature = "cli")]
pub const BATCH_SIZE: Size = Size(glam::UVec2::splat(64));
const SCAN_FOV_DEG: f64 = 90.0;
/// Successive turns by this angle spread evenly over the circle, however many there are.
const GOLDEN_ANGLE_DEG: f64 = 137.507_764;
/// Scans and batches repeat after about this many cameras, which is far more than a branch predictor can learn.
const DISTINCT_CAMERAS: u32 = 1 << 17;

/// What each frame of a run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// It draws a picture of this size.
    Picture(Size),
    /// It casts for this many cameras along the path, and draws nothing.
    Scan(u32),
    /// It draws a small picture for each of this many such cameras, and reads them back.
    #[cfg(feature = "cli")]
    Batch(u32),
}

impl Work {
    /// The number of pixels or rays.
    pub fn amount(self) -> usize {
        match self {
            Self::Picture(size) => size.pixels(),
            Self::Scan(cameras) => (cameras * SCAN_COLUMNS) as usize,
            #[cfg(feature = "cli")]
            Self::Batch(cameras) => cameras as usize * BATCH_SIZE.pixels(),
        }
    }

    /// The least work of the same kind.
    pub(super) fn smallest(self) -> Self {
        match self {
            Self::Picture(_) => Self::Picture(Size(glam::UVec2::ONE)),
            Self::Scan(_) => Self::Scan(1),
            #[cfg(feature = "cli")]
            Self::Batch(_) => Self::Batch(1),
        }
    }
}

impl std::fmt::Display for Work {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Picture(size) => size.fmt(out),
            Self::Scan(1) => write!(out, "1 camera"),
            Self::Scan(cameras) => write!(out, "{cameras} cameras"),
            #[cfg(feature = "cli")]
            Self::Batch(1) => write!(out, "1 picture"),
            #[cfg(feature = "cli")]
            Self::Batch(cameras) => write!(out, "{cameras} pictures"),
        }
    }
}

/// One frame's work, set up and ready for any backend.
#[expect(clippy::large_enum_variant, reason = "a box would put an allocation in the timed loop")]
pub(super) enum Job<'a> {
    Picture(Plan<'a>),
    Scan(Scan<'a>),
    #[cfg(feature = "cli")]
    Batch(BatchPlan<'a>),
}

/// The frames of a run, which are evenly spread over a case's path.
#[derive(Debug)]
pub(super) struct Workload<'a> {
    pub case: &'a mut Case,
    pub frames: u32,
    work: Work,
    setup: Setup,
    /// The cameras of each scan or batch in turn. They are placed beforehand, so that this is not timed.
    scans: Vec<Vec<Camera>>,
    /// The batch, once there has been one, with its last cameras.
    #[cfg(feature = "cli")]
    batch: Option<(Batch, Vec<(usize, Camera)>)>,
}

impl<'a> Workload<'a> {
    /// Creates a workload of one frame.
    pub fn new(case: &'a mut Case, work: Work) -> Self {
        let mut workload = Self {
            case,
            frames: 1,
            work,
            setup: Setup::default(),
            scans: vec![],
            #[cfg(feature = "cli")]
            batch: None,
        };
        workload.set_work(work);
        workload
    }

    pub fn set_work(&mut self, work: Work) {
        self.work = work;
        self.scans.clear();
        let count = match work {
            Work::Picture(_) => return,
            Work::Scan(count) => count,
            #[cfg(feature = "cli")]
            Work::Batch(count) => count,
        };
        let mut cameras: Vec<Camera> =
            (0..count).map(|index| self.case.path.camera(index, count)).collect();
        for _ in 0..DISTINCT_CAMERAS.div_ceil(count) {
            for (camera, turns) in cameras.iter_mut().zip(1..) {
                camera.angle_deg = (camera.angle_deg + GOLDEN_ANGLE_DEG * f64::from(turns)) % 360.0;
            }
            self.scans.push(cameras.clone());
        }
    }

    /// Brings the scene to a frame, which for a demo means playing up to it.
    pub fn seek(&mut self, frame: u32) -> Result<(), RunError> {
        self.case.view(frame, self.frames).map(drop).map_err(RunError::replay)
    }

    /// Does the host's setup for a frame.
    pub fn job(&mut self, frame: u32) -> Result<Job<'_>, RunError> {
        match self.work {
            Work::Picture(size) => {
                let Case { filter, lighting, .. } = *self.case;
                let settings = Settings::new(size).with_filter(filter).with_lighting(lighting);
                let (scene, camera) =
                    self.case.view(frame, self.frames).map_err(RunError::replay)?;
                Ok(Job::Picture(self.setup.plan(scene, &camera, &settings, &[])))
            }
            Work::Scan(_) => {
                let cameras = &self.scans[frame as usize % self.scans.len()];
                let scan = Scan::new(&self.case.scene, cameras, SCAN_COLUMNS, SCAN_FOV_DEG);
                Ok(Job::Scan(scan.expect("the command line keeps the cameras within the limits")))
            }
            #[cfg(feature = "cli")]
            Work::Batch(_) => {
                let (batch, cameras) = self.batch.get_or_insert_with(|| {
                    let batch = Batch::new(Settings::new(BATCH_SIZE).with_filter(self.case.filter));
                    (batch.expect("a batch can have any filter"), Vec::new())
                });
                cameras.clear();
                cameras.extend(
                    self.scans[frame as usize % self.scans.len()].iter().map(|&it| (0, it)),
                );
                let plan = batch.plan(&[&self.case.scene], cameras);
                Ok(Job::Batch(plan.expect("every camera is in the one scene")))
            }
        }
    }
}
