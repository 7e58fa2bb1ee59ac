//! Presenting a frame that is smaller than the window, with the HUD over it at the window's own
//! resolution. One fullscreen pass does both.

use std::sync::Arc;

use wgpu::{BindGroupEntry, BindingResource};

use super::present::{FRAME_BINDING, begin_pass, present_pipeline, write_texture};
use super::resources::{frame_texture, size_px};
use super::{GpuError, Shaders};
use crate::render::HudLayer;

const HUD_BINDING: u32 = 3;
const ZOOM_BINDING: u32 = 4;
/// Some drivers bind no smaller uniform buffer.
const ZOOM_BYTES: u64 = 16;

#[derive(Debug)]
pub struct HudPresenter {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    zoom: wgpu::Buffer,
    /// The last layer that was uploaded, with its texture.
    uploaded: Option<(Arc<HudLayer>, wgpu::Texture)>,
    /// The textures of the last frame and of its layer, with their binding.
    bound: Option<([wgpu::Texture; 2], wgpu::BindGroup)>,
}

impl HudPresenter {
    pub async fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        shaders: &Shaders,
    ) -> Result<Self, GpuError> {
        let pipeline = present_pipeline(device, format, shaders, "present_pixel_with_hud").await?;
        let zoom = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("the HUD's zoom"),
            size: ZOOM_BYTES,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self { device: device.clone(), pipeline, zoom, uploaded: None, bound: None })
    }

    /// Stretches `frame` over all of `target`, and lays `hud` over it from the top left.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Texture,
        hud: &Arc<HudLayer>,
        target: &wgpu::Texture,
    ) -> Result<(), GpuError> {
        let textures = [frame.clone(), self.upload(hud)?];
        let kept = self.bound.take().filter(|(bound, _)| *bound == textures);
        let bound = kept.unwrap_or_else(|| (textures.clone(), self.bind(&textures)));
        let (_, bind_group) = self.bound.insert(bound);

        let mut pass = begin_pass(encoder, target);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &*bind_group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }

    /// Returns the layer's texture, after writing it if the layer is not the last one.
    fn upload(&mut self, hud: &Arc<HudLayer>) -> Result<wgpu::Texture, GpuError> {
        let texture = match &self.uploaded {
            Some((last, texture)) if Arc::ptr_eq(last, hud) => return Ok(texture.clone()),
            Some((_, texture)) if size_px(texture) == hud.size() => texture.clone(),
            _ => frame_texture(&self.device, hud.size())?,
        };
        write_texture(&self.device, &texture, hud.texels());
        self.device.queue().write_buffer(&self.zoom, 0, &hud.zoom().to_le_bytes());
        self.uploaded = Some((Arc::clone(hud), texture.clone()));
        Ok(texture)
    }

    fn bind(&self, textures: &[wgpu::Texture; 2]) -> wgpu::BindGroup {
        let [frame, hud] = textures.each_ref().map(|it| it.create_view(&Default::default()));
        let entries = [
            (FRAME_BINDING, BindingResource::TextureView(&frame)),
            (HUD_BINDING, BindingResource::TextureView(&hud)),
            (ZOOM_BINDING, self.zoom.as_entire_binding()),
        ];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &entries.map(|(binding, resource)| BindGroupEntry { binding, resource }),
        })
    }
}
