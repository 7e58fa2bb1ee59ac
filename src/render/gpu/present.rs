//! Presenting a frame on a surface or any other render target, with a fullscreen pass.

use super::resources::{frame_texture, size_px};
use super::shaders::Module;
use super::{GpuError, Shaders};
use crate::render::Frame;

pub(super) const FRAME_BINDING: u32 = 2;

/// Draws frames onto targets of one format, with their colours unchanged.
#[derive(Debug)]
pub struct Presenter {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    /// The last texture that was drawn, with its binding.
    bound: Option<(wgpu::Texture, wgpu::BindGroup)>,
    /// Where frames that were drawn on the processor go.
    uploaded: Option<wgpu::Texture>,
}

impl Presenter {
    /// A presenter for targets of `format`, whether that is an sRGB one or not.
    pub async fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        shaders: &Shaders,
    ) -> Result<Self, GpuError> {
        let pipeline = present_pipeline(device, format, shaders, "present_pixel").await?;
        Ok(Self { device: device.clone(), pipeline, bound: None, uploaded: None })
    }

    /// Puts a frame that was drawn on the processor into a texture, to be presented.
    pub fn upload(&mut self, frame: &Frame) -> Result<wgpu::Texture, GpuError> {
        let size = frame.size();
        let kept = self.uploaded.take().filter(|texture| size_px(texture) == size.0);
        let texture = kept.map_or_else(|| frame_texture(&self.device, size.0), Ok)?;
        write_texture(&self.device, &texture, frame.pixels());
        Ok(self.uploaded.insert(texture).clone())
    }

    /// Draws `frame` as large as it fits in the middle of `target`, with black beside it.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Texture,
        target: &wgpu::Texture,
    ) {
        let kept = self.bound.take().filter(|(texture, _)| texture == frame);
        let (_, bind_group) = self.bound.insert(kept.unwrap_or_else(|| {
            let resource =
                wgpu::BindingResource::TextureView(&frame.create_view(&Default::default()));
            let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry { binding: FRAME_BINDING, resource }],
            });
            (frame.clone(), bind_group)
        }));

        let mut pass = begin_pass(encoder, target);
        let (corner, size) = crate::render::frame::letterbox(size_px(frame), size_px(target));
        pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &*bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// Compiles the pipeline that draws one triangle with a fragment shader of `present.wgsl`.
pub(super) async fn present_pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    shaders: &Shaders,
    fragment_entry: &str,
) -> Result<wgpu::RenderPipeline, GpuError> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = shaders.compile(device, Module::Frame);
    let constants = [("SRGB_TARGET", format.has_srgb_suffix().into())];
    let fragment_options =
        wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("present_corner"),
            // Safari refuses a stage that is given a constant which it does not use.
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(fragment_entry),
            compilation_options: fragment_options,
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    match scope.pop().await {
        Some(error) => Err(GpuError::Shader(error.to_string())),
        None => Ok(pipeline),
    }
}

/// Begins a pass that draws on a black `target`.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("present"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
}

/// Has the next submit fill a whole texture with rows of packed pixels.
pub(super) fn write_texture(device: &wgpu::Device, texture: &wgpu::Texture, pixels: &[u32]) {
    let bytes_per_row = Some(4 * texture.width());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    let bytes = bytemuck::cast_slice(pixels);
    device.queue().write_texture(texture.as_image_copy(), bytes, layout, texture.size());
}
