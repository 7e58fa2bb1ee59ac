//! Bringing results back from the GPU.

use futures_channel::oneshot;

use super::GpuError;

/// Waits for one of the device's callbacks, which comes once all work is done.
pub async fn wait<T>(device: &wgpu::Device, receiver: oneshot::Receiver<T>) -> Result<T, GpuError> {
    wait_for(device, None, receiver).await
}

/// A native device has to be polled for a callback, but a browser calls back by itself and must not
/// be blocked.
async fn wait_for<T>(
    device: &wgpu::Device,
    submission_index: Option<wgpu::SubmissionIndex>,
    receiver: oneshot::Receiver<T>,
) -> Result<T, GpuError> {
    if cfg!(not(target_arch = "wasm32")) {
        device
            .poll(wgpu::PollType::Wait { submission_index, timeout: None })
            .map_err(GpuError::device)?;
    }
    receiver.await.map_err(|_| GpuError::device("the device was lost"))
}

/// A buffer to copy into and read, kept from one reading to the next.
#[derive(Debug, Default)]
pub struct Readback(Option<wgpu::Buffer>);

/// A copy that is on its way to the host.
#[derive(Debug)]
pub struct Reading {
    buffer: wgpu::Buffer,
    bytes: u64,
    submission: Option<wgpu::SubmissionIndex>,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Has `copy` fill the first `bytes` of the buffer, and shows them to `read`.
    pub async fn read<T>(
        &mut self,
        device: &wgpu::Device,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        let reading = self.start(device, bytes, copy);
        self.finish(device, reading, read).await
    }

    /// Submits the copy, and does not wait for it.
    pub fn start(
        &mut self,
        device: &wgpu::Device,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Reading {
        let buffer = self.0.take().filter(|buffer| buffer.size() >= bytes).unwrap_or_else(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read-back"),
                size: bytes,
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        let submission = device.queue().submit([encoder.finish()]);

        let (sender, mapped) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |mapped| _ = sender.send(mapped));
        Reading { buffer, bytes, submission, mapped }
    }

    /// Waits for a copy, but not for what was submitted after it, and shows its bytes to `read`.
    pub async fn finish<T>(
        &mut self,
        device: &wgpu::Device,
        Reading { buffer, bytes, submission, mapped }: Reading,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        wait_for(device, submission, mapped).await?.map_err(GpuError::device)?;
        let result = read(&buffer.get_mapped_range(..bytes).map_err(GpuError::device)?);
        buffer.unmap();
        self.0 = Some(buffer);
        Ok(result)
    }
}
