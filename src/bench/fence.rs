//! A fence, as Vulkan has them: a point in a GPU's queue that the host can wait for while later work
//! stays in flight.

use futures_channel::oneshot;

use crate::render::gpu::{Gpu, GpuError};

pub struct Fence {
    gpu: Gpu,
    submission: Option<wgpu::SubmissionIndex>,
    reached: oneshot::Receiver<()>,
}

impl Fence {
    /// Places a fence behind all that has been submitted.
    pub fn new(gpu: &Gpu) -> Self {
        let queue = gpu.device().queue();
        let submission = queue.submit([]);
        let (sender, reached) = oneshot::channel();
        queue.on_submitted_work_done(move || _ = sender.send(()));
        Self { gpu: gpu.clone(), submission, reached }
    }

    pub async fn wait(self) -> Result<(), GpuError> {
        // A native device has to be polled, but a browser calls back by itself.
        if cfg!(not(target_arch = "wasm32")) {
            let wait = wgpu::PollType::Wait { submission_index: self.submission, timeout: None };
            self.gpu.device().poll(wait).map_err(GpuError::device)?;
        }
        self.reached.await.map_err(|_| GpuError::device("the device was lost"))?;
        self.gpu.check()
    }
}
