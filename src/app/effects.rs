//! The overlay of a fight: the weapon in hand, the crosshair, the hit marker, the damage indicator
//! and the flashes of harm and of pickups.

use std::time::Duration;

use glam::{DVec2, IVec2, UVec2};

use super::font::Font;
use super::panel::{BACKDROP, GOLD, RED, TEXT};
use crate::formats::kind_art::single_sheet;
use crate::game::{Event, WeaponView};
use crate::math::{heading, point_from_q16};
use crate::render::{Layout, Picture, Settings};
use crate::world::{Atlas, Camera, Level, LevelError, Rgb, Texel, Texture, TextureId};

const BLOOD: Rgb = [220, 16, 8];
const ETHER: Rgb = [150, 220, 255];
/// The flash is a vignette of so many texels across, with a frame for each of its strengths.
const GLARE_SIDE: u32 = 96;
const GLARE_LEVELS: u32 = 12;
/// The height of a built-in weapon, in frame heights. Any larger, it would hide its target.
const WEAPON_HEIGHT: f64 = 0.72;
/// How far the weapon swings with the stride, in frame heights.
const SWAY: DVec2 = DVec2::new(0.02, 0.015);
/// The thickness of the crosshair, in frame heights.
const CROSSHAIR_WEIGHT: f64 = 1.0 / 360.0;
/// Where each of its arms starts and ends, in thicknesses from the middle.
const CROSSHAIR_ARM: [i32; 2] = [3, 6];
/// An effect loses this much strength in a second. A flash is at its brightest at one.
const FADE: f64 = 2.0;

/// A part of a picture, with its place and its size in frame heights.
#[derive(Clone, Copy, Debug)]
struct Cutout {
    texture: TextureId,
    corner: DVec2,
    size: DVec2,
}

#[derive(Debug)]
pub struct Effects {
    /// The frames of each weapon. They are trimmed, since clear pixels cost as much to draw as any.
    weapons: Vec<Vec<Cutout>>,
    /// A vignette, which is more opaque in each frame.
    glare: TextureId,
    flash_colour: Rgb,
    flash_strength: f64,
    hit_marker_strength: f64,
    /// Where on the map the last harm came from.
    threat_position: DVec2,
    threat_strength: f64,
}

impl Effects {
    /// Adds its textures to the overlay's atlas. The weapons are the level's own, if it has any.
    pub fn install(atlas: &mut Atlas, level: &Level) -> Result<Self, LevelError> {
        let mut weapons = Vec::new();
        for (name, weapon) in level.gameplay.tables.weapons.iter() {
            let look = &weapon.appearance;
            let (sheet, is_builtin) = single_sheet(&level.atlas, &level.gameplay.art, name, look)
                .expect("each weapon's sheet has been read");
            let height = look.scale.unwrap_or(if is_builtin { WEAPON_HEIGHT } else { 1.0 });
            let frames = sheet.pictures().take(sheet.frames() as usize);
            weapons
                .push(frames.map(|it| trim(atlas, &sheet, it, height)).collect::<Result<_, _>>()?);
        }
        let glare =
            Texture::from_sheet(GLARE_SIDE * GLARE_LEVELS, GLARE_SIDE, GLARE_LEVELS, 1, |x, y| {
                let place =
                    (UVec2::new(x % GLARE_SIDE, y).as_dvec2() + 0.5) / f64::from(GLARE_SIDE);
                let strength = f64::from(x / GLARE_SIDE + 1) / f64::from(GLARE_LEVELS);
                let alpha = strength * (40.0 + 340.0 * (place - 0.5).length_squared());
                Texel::new([0, 0, 0, alpha as u8], 0)
            });
        Ok(Self {
            weapons,
            glare: atlas.add(glare?)?,
            flash_colour: BLOOD,
            flash_strength: 0.0,
            hit_marker_strength: 0.0,
            threat_position: DVec2::ZERO,
            threat_strength: 0.0,
        })
    }

    /// Starts the effects of an event. A strength also sets how long its effect lasts.
    pub fn notice(&mut self, event: Event) {
        match event {
            Event::Hurt { damage, from_q16 } => {
                self.flash_colour = BLOOD;
                self.flash_strength = (0.45 + f64::from(damage) / 50.0).min(1.0);
                if let Some(from_q16) = from_q16 {
                    self.threat_position = point_from_q16(from_q16);
                    self.threat_strength = 2.0;
                }
            }
            Event::Teleported => (self.flash_colour, self.flash_strength) = (ETHER, 1.0),
            Event::Took(_) if self.flash_strength < 0.4 => {
                self.flash_colour = GOLD;
                self.flash_strength = 0.4;
            }
            Event::Hit => self.hit_marker_strength = 0.3,
            _ => {}
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        for strength in
            [&mut self.flash_strength, &mut self.hit_marker_strength, &mut self.threat_strength]
        {
            *strength = (*strength - FADE * elapsed.as_secs_f64()).max(0.0);
        }
    }

    pub fn draw(
        &self,
        camera: &Camera,
        settings: &Settings,
        is_alive: bool,
        weapon: Option<WeaponView>,
        font: &Font,
        pictures: &mut Vec<Picture>,
    ) {
        let viewport = match settings.layout {
            Layout::Scene => settings.size.0,
            Layout::Split => settings.size.0.with_x(settings.size.width().div_ceil(2)),
            Layout::Map => return,
        };
        let middle = viewport.as_dvec2() / 2.0;
        let height = f64::from(viewport.min_element());
        if let Some(WeaponView { weapon, frame, sway }) = weapon.filter(|_| is_alive) {
            let frames = &self.weapons[weapon.index()];
            let Cutout { texture, corner, size } = frames[(frame as usize).min(frames.len() - 1)];
            let corner = (corner + SWAY * DVec2::new(sway, sway * sway)) * height
                + middle * DVec2::new(1.0, 2.0);
            let placed =
                Picture::new(corner.ceil().as_ivec2(), (size * height).ceil().as_uvec2(), texture);
            pictures.push(Picture { is_lit: true, ..placed });
        }
        if is_alive {
            // The crosshair's arms would hide the target in a frame as small as a terminal's, so
            // there they shrink to a dot.
            let weight = (height * CROSSHAIR_WEIGHT).round() as i32;
            let dot = weight.max(1);
            for (colour, rim) in [(BACKDROP, (dot + 1) / 2), (TEXT, 0)] {
                for along in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                    let [inner, outer] =
                        CROSSHAIR_ARM.map(|it| middle.as_ivec2() - dot / 2 + along * it * weight);
                    let size = (outer - inner).abs() + dot + 2 * rim;
                    pictures.push(font.block(inner.min(outer) - rim, size, colour));
                }
            }
            let mut mark = |offset: DVec2, side: i32, colour| {
                let corner = (middle + offset).as_ivec2() - side / 2;
                pictures.push(font.block(corner, IVec2::splat(side), colour));
            };
            for step in (3..6).filter(|_| self.hit_marker_strength > 0.0) {
                let offset = DVec2::splat(f64::from(step * dot));
                for offset in [offset, offset.perp(), -offset, -offset.perp()] {
                    mark(offset, dot, RED);
                }
            }
            let source =
                heading(-90.0 - camera.angle_deg).rotate(self.threat_position - camera.position);
            for step in (-8..=8).filter(|_| self.threat_strength > 0.0) {
                let towards = heading(f64::from(2 * step)).rotate(source.normalize_or_zero());
                mark(towards * height / 6.0, 2 * dot, BLOOD);
            }
        }
        let (colour, strength) =
            if is_alive { (self.flash_colour, self.flash_strength) } else { (BLOOD, 1.0) };
        if let Some(frame) = ((strength * f64::from(GLARE_LEVELS)) as u32).checked_sub(1) {
            let glare = Picture::new(IVec2::ZERO, viewport, self.glare);
            pictures.push(Picture { frame, fill: Some(colour), ..glare });
        }
    }
}

/// The part of one of a sheet's pictures that shows, placed from the middle of its bottom edge.
fn trim(
    atlas: &mut Atlas,
    sheet: &Texture,
    picture: &[Texel],
    height: f64,
) -> Result<Cutout, LevelError> {
    let whole = UVec2::new(sheet.width(), sheet.height());
    let (first, size) = shown_part(sheet, picture);
    let texel_at = |x, y| picture[((first.y + y) * whole.x + first.x + x) as usize];
    let texel = height / f64::from(whole.y);
    Ok(Cutout {
        texture: atlas.add(Texture::from_fn(size.x, size.y, texel_at)?)?,
        corner: (first.as_dvec2() - whole.as_dvec2() * DVec2::new(0.5, 1.0)) * texel,
        size: size.as_dvec2() * texel,
    })
}

/// Returns the corner and the size of the box around all that shows in one of a sheet's pictures.
pub fn shown_part(sheet: &Texture, picture: &[Texel]) -> (UVec2, UVec2) {
    let whole = UVec2::new(sheet.width(), sheet.height());
    let drawn = (0..).zip(picture).filter(|(_, texel)| texel.opacity() > 0);
    let places = drawn.map(|(index, _)| UVec2::new(index % whole.x, index / whole.x));
    let (first, last) =
        places.fold((whole - 1, UVec2::ZERO), |(min, max), it| (min.min(it), max.max(it)));
    (first, last.saturating_sub(first) + 1)
}
