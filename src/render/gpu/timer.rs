//! Timing compute passes with timestamp queries, on the GPU's own clock and without waiting for it.

use std::time::Duration;

use futures_channel::oneshot;
use wgpu::{BufferUsages, CommandEncoder};

/// How long the GPU spent on a frame or a scan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTimes {
    /// Casting the rays. The `column` kernel counts that as painting.
    pub cast: Duration,
    /// Writing the pixels.
    pub paint: Duration,
    /// The time from the start of the first stage to the end of the last.
    pub total: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Cast,
    Paint,
}

/// There is a query for the start and for the end of each stage.
const QUERIES: u32 = 4;
const BYTES: u64 = QUERIES as u64 * wgpu::QUERY_SIZE as u64;

/// Begins passes, and times them while it is on and the device has timestamps.
#[derive(Debug, Default)]
pub struct Timer {
    is_on: bool,
    queries: Option<Queries>,
    /// The stages that are being timed, in order.
    stages: Vec<Stage>,
    /// While one frame's times are on their way, later frames go untimed.
    pending: Option<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

#[derive(Debug)]
struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    nanoseconds_per_tick: f64,
}

impl Timer {
    pub fn set_on(&mut self, device: &wgpu::Device, is_on: bool) {
        self.is_on = is_on && device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        if self.is_on && self.queries.is_none() {
            self.queries = Some(Queries::new(device));
        }
    }

    /// Begins the pass of a stage. It must get some work, since Metal times an empty pass as zero.
    pub fn begin_pass<'a>(
        &mut self,
        encoder: &'a mut CommandEncoder,
        stage: Stage,
    ) -> wgpu::ComputePass<'a> {
        let mut timestamp_writes = None;
        if let Some(queries) =
            self.queries.as_ref().filter(|_| self.is_on && self.pending.is_none())
        {
            let first = 2 * self.stages.len() as u32;
            self.stages.push(stage);
            timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set: &queries.set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        }
        let label = Some(stage.into());
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes })
    }

    /// Has the times of the passes that were begun sent back, once they are known.
    pub fn end_frame(&mut self, encoder: &mut CommandEncoder) {
        let Some(Queries { set, resolved, readable, .. }) = &self.queries else { return };
        if self.pending.is_none() && !self.stages.is_empty() {
            encoder.resolve_query_set(set, 0..2 * self.stages.len() as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, BYTES);
            let (sender, receiver) = oneshot::channel();
            let done = move |mapped| _ = sender.send(mapped);
            encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., done);
            self.pending = Some(receiver);
        }
    }

    /// Returns the times that have arrived, if there are any and they make sense.
    pub fn take(&mut self) -> Option<StageTimes> {
        let arrived = self.pending.as_mut()?.try_recv().transpose()?;
        self.pending = None;
        let stages = std::mem::take(&mut self.stages);
        if !matches!(arrived, Ok(Ok(()))) {
            return None;
        }
        let Queries { readable, nanoseconds_per_tick, .. } = self.queries.as_ref()?;
        let ticks: [u64; QUERIES as usize] =
            bytemuck::pod_read_unaligned(&readable.get_mapped_range(..).ok()?);
        readable.unmap();
        stage_times(&stages, &ticks[..2 * stages.len()], *nanoseconds_per_tick)
            .filter(|_| self.is_on)
    }
}

impl Queries {
    fn new(device: &wgpu::Device) -> Self {
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timestamps"),
                size: BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        Self {
            set: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            nanoseconds_per_tick: device.queue().get_timestamp_period().into(),
        }
    }
}

/// `ticks` holds the start and the end of each stage. They are no times if one is zero, which Metal
/// gives for a query that it missed; if one stage runs backwards, since a clock may be reset; or if
/// nothing passed in all, as when a browser coarsens its clock.
fn stage_times(stages: &[Stage], ticks: &[u64], nanoseconds_per_tick: f64) -> Option<StageTimes> {
    let between = |start: u64, end: u64| {
        let nanoseconds = end.checked_sub(start)? as f64 * nanoseconds_per_tick;
        Some(Duration::from_nanos(nanoseconds as u64))
    };
    let total = between(*ticks.first()?, *ticks.last()?)?;
    if ticks.contains(&0) || total.is_zero() {
        return None;
    }
    let mut times = StageTimes { total, ..StageTimes::default() };
    for (stage, &[start, end]) in stages.iter().zip(ticks.as_chunks().0) {
        match stage {
            Stage::Cast => times.cast = between(start, end)?,
            Stage::Paint => times.paint = between(start, end)?,
        }
    }
    Some(times)
}

#[cfg(test)]
#[test]
fn zero_or_backward_timestamps_are_no_time() {
    let of = |ticks: [u64; 4]| stage_times(&[Stage::Cast, Stage::Paint], &ticks, 2.0);
    let [cast, paint, total] = [10, 40, 60].map(Duration::from_nanos);
    assert_eq!(of([100, 105, 110, 130]), Some(StageTimes { cast, paint, total }));
    for ticks in [[0; 4], [0, 0, 110, 130], [100, 105, 0, 130], [100, 105, 140, 130], [7; 4]] {
        assert_eq!(of(ticks), None, "{ticks:?}");
    }
}
