//! Timing the stages on the GPU's own clock, without ever waiting for it.

use std::time::Duration;

use futures_channel::oneshot;
use wgpu::BufferUsages;

/// How long the GPU spent on a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTimes {
    /// Walking the rays. The `column` kernel counts that as painting.
    pub cast: Duration,
    /// Writing the pixels.
    pub paint: Duration,
}

/// The start and the end of each stage.
const QUERIES: u32 = 4;
const BYTES: u64 = 8 * QUERIES as u64;

#[derive(Debug)]
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    nanoseconds_per_tick: f64,
    /// While one frame's times are on their way, later frames go untimed.
    pending: Option<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

impl Timer {
    /// `None` if the device has no timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let buffer = |usage| {
            let label = Some("timestamps");
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            nanoseconds_per_tick: device.queue().get_timestamp_period().into(),
            pending: None,
        })
    }

    /// For the pass of a stage: 0 is the cast, 1 the painting.
    pub fn writes(&self, stage: u32) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        self.pending.is_none().then_some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * stage),
            end_of_pass_write_index: Some(2 * stage + 1),
        })
    }

    pub fn end_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.pending.get_or_insert_with(|| {
            encoder.resolve_query_set(&self.queries, 0..QUERIES, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
            let (sender, receiver) = oneshot::channel();
            let done = move |mapped| _ = sender.send(mapped);
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., done);
            receiver
        });
    }

    pub fn take(&mut self) -> Option<StageTimes> {
        let arrived = self.pending.as_mut()?.try_recv().transpose()?;
        self.pending = None;
        arrived.ok()?.ok()?;
        let ticks: [u64; 4] =
            bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).ok()?);
        self.readable.unmap();
        // A clock may be reset at any time.
        let between = |start: u64, end: u64| {
            Some(Duration::from_nanos(
                (end.checked_sub(start)? as f64 * self.nanoseconds_per_tick) as u64,
            ))
        };
        Some(StageTimes { cast: between(ticks[0], ticks[1])?, paint: between(ticks[2], ticks[3])? })
    }
}
