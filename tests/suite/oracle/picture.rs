//! An unlit, unfiltered picture of a scene, by tracing each pixel against every surface in `f64`.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use gridcast::glam::{DVec2, DVec3, IVec2};
use gridcast::render::{Frame, Settings};
use gridcast::world::{Camera, Face, Rgb, Scene, Shape, Sprite, TICKS_PER_SECOND, TextureId};

use super::lens::{Lens, centre_of};
use crate::harness::assert_checked;
use crate::pictures::{keep, to_image};
use crate::support::pixels_of;

/// A pixel is judged unless its colour changes within this distance of its centre.
const MARGIN_PX: f64 = 0.2;
/// Levels of 255 that integers may lose in fog or shade, and in each blend of a tinted layer.
const FOG_ROUNDING: f64 = 3.0;
const BLEND_ROUNDING: f64 = 1.5;

/// One side of a wall, door or pane, seen only from the front.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub face: Face,
    /// The axis that it lies across, and its place on that axis.
    pub axis: usize,
    pub plane: f64,
    /// Where its texture begins on the other axis, and where the side itself ends.
    start: f64,
    end: f64,
    texture: TextureId,
    is_see_through: bool,
}

impl Side {
    /// From left to right for someone who faces it.
    pub fn u(&self, point: DVec3) -> f64 {
        let right = self.face.inward().perp()[1 - self.axis];
        0.5 + f64::from(right) * (point[1 - self.axis] - self.start - 0.5)
    }
}

/// What closes the view at a pixel.
#[derive(Clone, Copy, Debug)]
pub enum Backdrop {
    Wall(Side),
    Floor,
    Ceiling,
    Void,
}

/// A texel on the way of a ray.
struct Layer {
    depth: f64,
    texture: TextureId,
    view: u32,
    uv: DVec2,
    shade: f64,
}

pub struct Tracer<'a> {
    scene: &'a Scene,
    sides: &'a [Side],
    pub lens: Lens,
    range: f64,
}

/// Every upright surface of a scene as it stands now.
pub fn sides_of(scene: &Scene) -> Vec<Side> {
    let level = scene.level();
    let mut sides = Vec::new();
    let mut add_block = |corner: DVec2, textures: [TextureId; 4]| {
        for (face, own_texture) in Face::ALL.into_iter().zip(textures) {
            let (axis, inward) = (face as usize / 2, face.inward().as_dvec2());
            let front = level.tile((corner + 0.5 - inward).floor().as_ivec2());
            let door =
                front.filter(|it| matches!(it.shape, Shape::Door(way) if way as usize != axis));
            let (plane, start) = ((corner + 0.5 - inward / 2.0)[axis], corner[1 - axis]);
            let texture = door.map_or(own_texture, |door| door.faces[face as usize]);
            let end = start + 1.0;
            sides.push(Side { face, axis, plane, start, end, texture, is_see_through: false });
        }
    };
    for wall in scene.pushwalls() {
        let travel = wall.pushed.inward().as_dvec2() * wall.travel_cells();
        add_block(wall.home.as_dvec2() + travel, level.tile(wall.home).unwrap().faces);
    }
    let mut thin = Vec::new();
    for (cell, tile) in level.cells() {
        match tile.shape {
            Shape::Wall => add_block(cell.as_dvec2(), tile.faces),
            Shape::Door(way) | Shape::Pane(way) => thin.push((cell, tile, way as usize)),
            Shape::Open | Shape::Pushwall => {}
            other => panic!("the oracle does not know {other:?}"),
        }
    }
    for (cell, tile, axis) in thin {
        let door = scene.doors().iter().find(|door| door.cell == cell);
        let open = door.map_or(0.0, |door| door.openness());
        let corner = cell.as_dvec2();
        for face in [Face::ALL[2 * axis], Face::ALL[2 * axis + 1]] {
            let texture = tile.faces[face as usize];
            let mut texels = level.atlas[texture].pictures().flatten();
            sides.push(Side {
                face,
                axis,
                plane: corner[axis] + 0.5,
                start: corner[1 - axis] + open,
                end: corner[1 - axis] + 1.0,
                texture,
                is_see_through: texels.any(|texel| texel.rgba()[3] < 255),
            });
        }
    }
    sides
}

impl<'a> Tracer<'a> {
    pub fn new(scene: &'a Scene, sides: &'a [Side], camera: &Camera, settings: &Settings) -> Self {
        let range = settings.view_distance.unwrap_or(f64::INFINITY);
        Self { scene, sides, lens: Lens::new(camera, settings), range }
    }

    /// The sides that a column's ray meets, from near to far, up to the first opaque one.
    pub fn crossings(&self, x_px: f64) -> Vec<(f64, Side)> {
        let (at_px, direction) = (DVec2::new(x_px, 0.0), self.lens.direction(x_px));
        let facing =
            self.sides.iter().filter(|it| it.face.inward().as_dvec2().dot(direction) > 0.0);
        let mut crossings: Vec<(f64, Side)> = facing
            .filter_map(|side| {
                let depth = self.lens.depth_of_plane(at_px, side.axis, side.plane)?;
                let along = self.lens.point(at_px, depth)[1 - side.axis];
                // A point on a grid line belongs to the cell east or south of it.
                let is_ahead = depth > 0.0 || direction[side.axis] < 0.0;
                (is_ahead && depth < self.range && (side.start..side.end).contains(&along))
                    .then_some((depth, *side))
            })
            .collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let opaque = crossings.iter().position(|(_, side)| !side.is_see_through);
        crossings.truncate(opaque.map_or(usize::MAX, |index| index + 1));
        crossings
    }

    /// The opaque surface at a pixel and its depth, given the crossings of its column.
    pub fn backdrop(&self, at_px: DVec2, crossings: &[(f64, Side)]) -> (f64, Backdrop) {
        let (height, flat) = match self.lens.slope(at_px.y) > 0.0 {
            true => (1.0, Backdrop::Ceiling),
            false => (0.0, Backdrop::Floor),
        };
        let depth = self.lens.depth_of_plane(at_px, 2, height).unwrap_or(1e12);
        let cell = cell_of(self.lens.point(at_px, depth));
        match opaque_end(crossings) {
            Some((wall_depth, side)) if wall_depth <= depth => (wall_depth, Backdrop::Wall(side)),
            _ if depth < self.range && self.scene.level().tile(cell).is_some() => (depth, flat),
            _ => (depth, Backdrop::Void),
        }
    }

    /// The texels along a pixel's ray, from near to far. With none opaque, the fog shows.
    fn layers(&self, at_px: DVec2, crossings: &[(f64, Side)], sprites: &[Sprite]) -> Vec<Layer> {
        let (level, lens) = (self.scene.level(), &self.lens);
        let on_side = |depth: f64, side: &Side| {
            let point = lens.point(at_px, depth);
            let shade = if side.axis == 1 { level.atmosphere.side_shade } else { 1.0 };
            let uv = DVec2::new(side.u(point), 1.0 - point.z);
            Layer { depth, texture: side.texture, view: 0, uv, shade }
        };
        let panes = crossings.iter().filter(|(_, side)| side.is_see_through);
        let reach = opaque_end(crossings).map_or(self.range, |(depth, _)| depth);
        let mut layers: Vec<Layer> = (panes.map(|(depth, side)| on_side(*depth, side)))
            .chain(sprites.iter().map(|sprite| self.on_sprite(at_px, sprite)))
            .filter(|layer| layer.depth > 0.0 && layer.depth < reach)
            .filter(|layer| layer.uv.min_element() >= 0.0 && layer.uv.max_element() < 1.0)
            .collect();
        layers.sort_by(|a, b| a.depth.total_cmp(&b.depth));

        let (depth, backdrop) = self.backdrop(at_px, crossings);
        let point = lens.point(at_px, depth);
        let (tile, uv) = (level.tile(cell_of(point)), point.truncate().fract_gl());
        let on_flat = |texture| Layer { depth, texture, view: 0, uv, shade: 1.0 };
        layers.extend(match backdrop {
            Backdrop::Wall(side) => Some(on_side(depth, &side)),
            Backdrop::Floor => Some(on_flat(tile.unwrap().floor)),
            Backdrop::Ceiling => tile.unwrap().ceiling.map(on_flat).or(self.on_sky(at_px)),
            Backdrop::Void => self.on_sky(at_px),
        });
        layers
    }

    fn on_sprite(&self, at_px: DVec2, sprite: &Sprite) -> Layer {
        let texture = &self.scene.level().atlas[sprite.texture];
        let to_camera = self.lens.position - sprite.position;
        let depth = -to_camera.dot(self.lens.forward);
        let point = self.lens.point(at_px, depth);
        let width = sprite.scale * f64::from(texture.width()) / f64::from(texture.height());
        let u = 0.5 + (point.truncate() - sprite.position).dot(self.lens.right) / width;
        let v = 1.0 - (point.z - sprite.lift) / sprite.scale;
        // View 0 looks at the camera, and each next one is turned 45 degrees to the sprite's right.
        let looks = DVec2::from_angle(sprite.angle_deg.to_radians());
        let fit = |view: &u32| {
            DVec2::from_angle(f64::from(*view) * TAU / 8.0).rotate(to_camera).dot(looks)
        };
        let view = (0..texture.views()).max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap();
        Layer { depth, texture: sprite.texture, view, uv: DVec2::new(u, v), shade: 1.0 }
    }

    /// A cylinder on the horizon. Its depth is zero, since no fog lies over it.
    fn on_sky(&self, at_px: DVec2) -> Option<Layer> {
        let (level, slope) = (self.scene.level(), self.lens.slope(at_px.y));
        let texture = level.atmosphere.sky.filter(|_| slope > 0.0)?;
        let (sky, direction) = (&level.atlas[texture], self.lens.direction(at_px.x));
        let up_texels = f64::from(sky.width()) / TAU * slope / direction.length();
        let v = (1.0 - up_texels / f64::from(sky.height())).max(0.0);
        let uv = DVec2::new((direction.to_angle() / TAU).rem_euclid(1.0), v);
        Some(Layer { depth: 0.0, texture, view: 0, uv, shade: 1.0 })
    }

    fn blend(&self, layers: &[Layer]) -> Sample {
        let level = self.scene.level();
        let fog = to_vector(level.atmosphere.fog_colour);
        let fog_distance = level.atmosphere.fog_distance.unwrap_or(f64::INFINITY).min(self.range);
        let mut sample = Sample { colour: DVec3::ZERO, rounding: 0.0, textures: Vec::new() };
        let mut through = 1.0;
        for layer in layers {
            let texture = &level.atlas[layer.texture];
            let frame = self.scene.tick * texture.fps() / TICKS_PER_SECOND % texture.frames();
            let picture = texture.pictures().nth((layer.view * texture.frames() + frame) as usize);
            let index = |part: f64, count: u32| ((part * f64::from(count)) as u32).min(count - 1);
            let (x, y) = (index(layer.uv.x, texture.width()), index(layer.uv.y, texture.height()));
            let [red, green, blue, alpha] =
                picture.unwrap()[(y * texture.width() + x) as usize].rgba();
            let opacity = if alpha == 255 { 1.0 } else { f64::from(alpha) / 256.0 };
            if through * opacity == 0.0 {
                continue;
            }
            let clear = (1.0 - layer.depth / fog_distance).max(0.0).powi(2);
            let colour = fog.lerp(to_vector([red, green, blue]) * layer.shade, clear);
            sample.colour += through * opacity * colour;
            sample.rounding +=
                if clear * layer.shade < 1.0 { through * opacity * FOG_ROUNDING } else { 0.0 };
            sample.rounding += if through * opacity < 1.0 { BLEND_ROUNDING } else { 0.0 };
            sample.textures.push(layer.texture);
            through *= 1.0 - opacity;
        }
        sample.colour += through * fog;
        sample
    }

    /// The texel of floor or ceiling at a pixel, counted from the corner of the map.
    fn flat_texel(&self, at_px: DVec2, crossings: &[(f64, Side)]) -> Option<(TextureId, IVec2)> {
        let (level, (depth, backdrop)) = (self.scene.level(), self.backdrop(at_px, crossings));
        let point = self.lens.point(at_px, depth);
        let id = match backdrop {
            Backdrop::Floor => level.tile(cell_of(point))?.floor,
            Backdrop::Ceiling => level.tile(cell_of(point))?.ceiling?,
            _ => return None,
        };
        let texture = &level.atlas[id];
        Some((
            id,
            cell_of(point * DVec3::new(texture.width().into(), texture.height().into(), 0.0)),
        ))
    }

    /// Those that reach into a column of pixels.
    fn sprites_near(&self, x: u32) -> Vec<Sprite> {
        let is_near = |sprite: &&Sprite| {
            let [left, right] = [x, x + 1].map(|x| self.on_sprite(DVec2::X * f64::from(x), sprite));
            left.depth > 0.0 && left.uv.x < 1.0 && right.uv.x > 0.0
        };
        self.scene.level().sprites.iter().filter(is_near).copied().collect()
    }
}

struct Sample {
    colour: DVec3,
    rounding: f64,
    /// Those that show in it.
    textures: Vec<TextureId>,
}

/// The pixels that were judged, by the textures that show in them.
pub struct Coverage(BTreeMap<Vec<TextureId>, usize>);

impl Coverage {
    /// The pixels in which all of `textures` show.
    pub fn showing(&self, textures: &[TextureId]) -> usize {
        let has_all = |shown: &[TextureId]| textures.iter().all(|it| shown.contains(it));
        self.0.iter().filter(|(shown, _)| has_all(shown)).map(|(_, count)| count).sum()
    }

    #[track_caller]
    pub fn assert_each_shows(&self, textures: &[TextureId], at_least_px: usize) {
        for &texture in textures {
            assert_checked(
                self.showing(&[texture]),
                at_least_px,
                &format!("pixels of {texture:?}"),
            );
        }
    }
}

/// Asserts that a frame is the picture of a scene, in every pixel that is not on an edge.
#[track_caller]
pub fn assert_matches_oracle(
    frame: &Frame,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
) -> Coverage {
    let sides = sides_of(scene);
    let tracer = Tracer::new(scene, &sides, camera, settings);
    let columns: Vec<_> = (0..settings.size.width())
        .map(|x| {
            let at = |nudge: f64| (nudge, tracer.crossings(centre_of(x, 0).x + nudge));
            ([0.0, -MARGIN_PX, MARGIN_PX].map(at), tracer.sprites_near(x))
        })
        .collect();

    let mut judged = Coverage(BTreeMap::new());
    for (x, y) in pixels_of(settings.size) {
        let (rays, sprites) = &columns[x as usize];
        let sample = |ray: usize, down_px: f64| {
            let at_px = centre_of(x, y) + DVec2::new(rays[ray].0, down_px);
            let crossings = &rays[ray].1;
            let sample = tracer.blend(&tracer.layers(at_px, crossings, sprites));
            let flat_texel =
                tracer.flat_texel(at_px, crossings).filter(|it| sample.textures.contains(&it.0));
            (sample, flat_texel)
        };
        let (centre, flat_texel) = sample(0, 0.0);
        let corners = [(1, -MARGIN_PX), (1, MARGIN_PX), (2, -MARGIN_PX), (2, MARGIN_PX)];
        let distance = |colour: DVec3| (colour - centre.colour).abs().max_element();
        // A pixel lies long on a floor, so its corners may agree in colour across other texels.
        let is_alike =
            |(corner, texel): (Sample, _)| distance(corner.colour) <= 1.5 && texel == flat_texel;
        if corners.iter().all(|&(ray, down_px)| is_alike(sample(ray, down_px))) {
            assert!(
                distance(to_vector(frame.colour(x, y))) <= centre.rounding + 1e-9,
                "pixel {x},{y} of {} is {:?} and should be {}, from {camera:?}",
                keep("oracle", &to_image(frame)),
                frame.colour(x, y),
                centre.colour
            );
            *judged.0.entry(centre.textures).or_default() += 1;
        }
    }
    assert_checked(judged.showing(&[]), settings.size.pixels() / 2, "pixels");
    judged
}

fn opaque_end(crossings: &[(f64, Side)]) -> Option<(f64, Side)> {
    crossings.last().copied().filter(|(_, side)| !side.is_see_through)
}

fn cell_of(point: DVec3) -> IVec2 {
    point.truncate().floor().as_ivec2()
}

fn to_vector(colour: Rgb) -> DVec3 {
    DVec3::from(colour.map(f64::from))
}
