//! The HUD as a picture of its own, which is laid over a frame as that is stretched to the window.
//!
//! Each pixel of the font covers a whole number of the window's. So the layer has one texel for
//! each of them, which keeps it small at any resolution, and magnifying it loses nothing.

use glam::{IVec2, UVec2};

use super::common::colour::{RGB, TRANSPARENT, under};
use super::{Picture, Size};
use crate::world::Atlas;
use crate::world::texture::pack_rgb;

#[derive(Debug)]
pub struct HudLayer {
    window_size: Size,
    /// The window's pixels across one texel.
    zoom: u32,
    /// Premultiplied colours, as in `common::colour`, row by row from the window's top left.
    texels: Vec<u32>,
}

impl HudLayer {
    /// Draws unlit quads, whose places are in texels. Later ones lie over earlier ones.
    pub fn new(window_size: Size, zoom: u32, pictures: &[Picture], atlas: &Atlas) -> Self {
        let mut layer = Self { window_size, zoom, texels: Vec::new() };
        layer.texels.resize(layer.size().element_product() as usize, TRANSPARENT);
        for picture in pictures.iter().rev() {
            layer.draw_under(picture, atlas);
        }
        layer
    }

    pub fn window_size(&self) -> Size {
        self.window_size
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    /// Its size in texels. The last row and column may reach past the window.
    pub fn size(&self) -> UVec2 {
        self.window_size.0.map(|side| side.div_ceil(self.zoom))
    }

    #[cfg(any(feature = "cli", test))]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// Stretches a frame over the window's pixels, with this layer on top. It is the twin of
    /// `present_pixel_with_hud` in `shaders/present.wgsl`. `encode` gives the window's format.
    #[cfg(feature = "cli")]
    pub fn compose(&self, frame: &super::Frame, window: &mut [u32], encode: impl Fn(u32) -> u32) {
        use super::common::colour::over;
        use super::frame::nearest;

        let frame_px = frame.size().0;
        let window_px = self.window_size.0;
        let width = window_px.x as usize;
        let columns: Vec<usize> =
            (0..window_px.x).map(|x| nearest(x, window_px.x, frame_px.x)).collect();
        // Several rows of the window show one row of the frame, which is stretched only once.
        let mut stretched = vec![0; width];
        let mut stretched_row = None;
        for (y, row) in (0..window_px.y).zip(window.chunks_mut(width)) {
            let frame_row = nearest(y, window_px.y, frame_px.y);
            let scene = &frame.pixels()[frame_row * frame_px.x as usize..];
            if stretched_row.replace(frame_row) != Some(frame_row) {
                for (pixel, &x) in stretched.iter_mut().zip(&columns) {
                    *pixel = encode(scene[x]);
                }
            }
            row.copy_from_slice(&stretched);

            let texels = &self.texels[(y / self.zoom * self.size().x) as usize..];
            let zoom = self.zoom as usize;
            let under_texels = row.chunks_mut(zoom).zip(columns.chunks(zoom)).zip(texels);
            for ((pixels, columns), &texel) in under_texels.filter(|it| *it.1 != TRANSPARENT) {
                for (pixel, &x) in pixels.iter_mut().zip(columns) {
                    *pixel = encode(over(texel, scene[x]));
                }
            }
        }
    }

    /// Returns the texels as RGBA with straight alpha, which is what a browser's canvas takes.
    #[cfg(any(target_arch = "wasm32", test))]
    pub fn to_rgba(&self) -> Vec<[u8; 4]> {
        let straight = |texel: &u32| {
            let [red, green, blue, transmittance] = texel.to_le_bytes();
            let alpha = 255 - transmittance;
            let divided =
                |part: u8| (255 * u32::from(part) / u32::from(alpha.max(1))).min(255) as u8;
            [divided(red), divided(green), divided(blue), alpha]
        };
        self.texels.iter().map(straight).collect()
    }

    fn draw_under(&mut self, picture: &Picture, atlas: &Atlas) {
        let texture = &atlas[picture.texture];
        let Some(source) = texture.pictures().nth(picture.frame as usize) else { return };
        let source_size = UVec2::new(texture.width(), texture.height());
        let size = self.size().as_ivec2();
        let first = picture.corner.max(IVec2::ZERO);
        let end = (picture.corner + picture.size.as_ivec2()).min(size);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let within = (IVec2::new(x, y) - picture.corner).as_uvec2();
                let place = within * source_size / picture.size;
                let texel = source[(place.y * source_size.x + place.x) as usize];
                let colour = picture.fill.map_or(texel.0 & RGB, pack_rgb);
                let front = &mut self.texels[(y * size.x + x) as usize];
                *front = under(*front, colour, texel.opacity());
            }
        }
    }
}
