//! Cuts textures out of Tiled's tilesets, with their flips, animations and transparent colour.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ::tiled::{Image, Tileset};
use glam::{U64Vec2, UVec2};
use image::RgbaImage;

use super::properties::Properties;
use super::transcriber::Transcriber;
use crate::formats::error::quoted;
use crate::formats::native::textures::{self, Textures};
use crate::formats::picture::{Layout, PictureFile, Scaling};
use crate::formats::{Error, Files};
use crate::world::{LevelError, Texel, Texture};

/// The cache of decoded tileset images is emptied once it has this many pixels, which is 128 MiB.
const KEPT_PIXELS: usize = 1 << 25;

/// One tile of a tileset, and how it is flipped.
#[derive(Clone, Copy)]
pub struct TileRef<'map> {
    pub tileset: &'map Tileset,
    pub id: u32,
    /// Whether the tile is flipped horizontally, vertically and diagonally.
    pub flips: [bool; 3],
}

/// A cache of tileset images, and of the textures that have been cut from them.
pub struct TileTextures<'a> {
    files: &'a dyn Files,
    map_path: &'a Path,
    transcriber: &'a Transcriber<'a>,
    pictures: HashMap<PathBuf, RgbaImage>,
    /// The key is the tileset, the tile's ID, its flips, and whether it is a surface.
    names: HashMap<(*const Tileset, u32, [bool; 3], bool), String>,
    /// A warning for each picture that has been scaled down.
    pub warnings: Vec<Error>,
}

impl<'a> TileTextures<'a> {
    pub fn new(files: &'a dyn Files, map_path: &'a Path, transcriber: &'a Transcriber) -> Self {
        Self {
            files,
            map_path,
            transcriber,
            pictures: HashMap::new(),
            names: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Returns the name of a tile's texture, and adds that to `textures` if it is new. A surface (a
    /// wall, a floor or a ceiling) is made opaque.
    pub fn name(
        &mut self,
        textures: &mut Textures,
        tile: TileRef,
        is_surface: bool,
    ) -> Result<String, Error> {
        let key = (std::ptr::from_ref(tile.tileset), tile.id, tile.flips, is_surface);
        if let Some(name) = self.names.get(&key) {
            return Ok(name.clone());
        }
        let picture = self.animation(tile)?;
        let picture = if is_surface { picture.flattened() } else { picture };
        let own = tile.tileset.get_tile(tile.id).map(|it| Properties::of(&it.properties));
        let traits = own.unwrap_or_default().only(&textures::KEYS);
        let texture = if traits.is_empty() {
            picture
        } else {
            let transcriber = self.transcriber;
            transcriber.leniently(traits, |traits| {
                transcriber.read(traits, None, |value| textures.define(value, Some(&picture)))
            })?
        };
        // No file can spell this name, and it is too long to be suggested for a misspelt one.
        let name = format!("\0{:064}", self.names.len());
        textures.insert(&name, texture)?;
        Ok(self.names.entry(key).or_insert(name).clone())
    }

    /// Cuts out a tile, with all its frames.
    fn animation(&mut self, tile: TileRef) -> Result<Texture, Error> {
        let to_error = |cause: &dyn std::fmt::Display| Error::in_file(&tile.tileset.source, cause);
        let animation = tile.tileset.get_tile(tile.id).and_then(|it| it.animation.clone());
        let still = ::tiled::Frame { tile_id: tile.id, duration: 1 };
        let frames = animation.filter(|it| !it.is_empty()).unwrap_or(vec![still]);
        let mut pictures = Vec::new();
        let mut texels = 0;
        for frame in &frames {
            pictures.push(self.cut(TileRef { id: frame.tile_id, ..tile })?);
            texels += pictures[pictures.len() - 1].texel_count();
            LevelError::check_texels(texels).map_err(|it| to_error(&it))?;
        }
        let loop_ms: f64 = frames.iter().map(|frame| f64::from(frame.duration)).sum();
        let fps = (1000.0 * frames.len() as f64 / loop_ms).round().max(1.0) as u32;
        Texture::join(&pictures, fps)
            .ok_or_else(|| to_error(&format!("the frames of tile {} differ in size", tile.id)))
    }

    /// Cuts out one still tile: from its own image in a collection, or else from the tileset's
    /// grid.
    fn cut(&mut self, TileRef { tileset, id, flips }: TileRef) -> Result<Texture, Error> {
        let missing = format!("tile {id} is not in the tileset {}", quoted(&tileset.name));
        let missing = Error::in_file(self.map_path, missing);
        let own = tileset.get_tile(id).and_then(|tile| tile.image.clone().zip(tile.image_rect));
        let image =
            own.as_ref().map(|it| &it.0).or(tileset.image.as_ref()).ok_or(missing.clone())?;
        let pixels = self.picture(image, own.is_some())?;
        let whole = UVec2::from(pixels.dimensions()).as_u64vec2();

        let (corner, size) = match &own {
            Some((_, rect)) => [[rect.x, rect.y], [rect.width, rect.height]]
                .map(|pair| U64Vec2::from(pair.map(|it| u64::from(it as u32))))
                .into(),
            None => {
                let size = U64Vec2::new(tileset.tile_width.into(), tileset.tile_height.into());
                let margin = u64::from(tileset.margin);
                let pitch = size + u64::from(tileset.spacing);
                let columns =
                    ((whole.x + pitch.x - size.x).saturating_sub(margin) / pitch.x).max(1);
                let place = U64Vec2::new(u64::from(id) % columns, u64::from(id) / columns);
                (place * pitch + margin, size)
            }
        };
        if (corner + size).cmpgt(whole).any() {
            return Err(missing);
        }
        let corner = corner.as_uvec2();
        let size = size.as_uvec2();
        let [across, down, diagonal] = flips;
        let turned = |point: UVec2| if diagonal { UVec2::new(point.y, point.x) } else { point };
        let shown = turned(size);
        let clear = image.transparent_colour;
        let texel_at = |x: u32, y: u32| {
            let x = if across { shown.x - 1 - x } else { x };
            let at = corner + turned(UVec2::new(x, if down { shown.y - 1 - y } else { y }));
            let rgba = pixels.get_pixel(at.x, at.y).0;
            let is_clear = clear.is_some_and(|it| [it.red, it.green, it.blue] == rgba[..3]);
            Texel::new(if is_clear { [0; 4] } else { rgba }, 0)
        };
        let scaling = Scaling::to_fit(shown, Layout::SINGLE);
        let texture = scaling.cut(texel_at).map_err(|it| Error::in_file(&tileset.source, it))?;
        let warning = scaling.warning(image.source.file_name().unwrap_or_default().display());
        self.warnings.extend(warning.map(|cause| Error::in_file(&tileset.source, cause)));
        Ok(texture)
    }

    /// Only the picture of a single tile may be larger than a map, since the cache may drop a
    /// tileset's and have to decode it again for each of its tiles.
    fn picture(
        &mut self,
        Image { source: path, .. }: &Image,
        is_one_tile: bool,
    ) -> Result<&RgbaImage, Error> {
        if !self.pictures.contains_key(path) {
            if self.pictures.values().map(|it| it.len() / 4).sum::<usize>() >= KEPT_PIXELS {
                self.pictures.clear();
            }
            let unread = |cause| {
                Error::in_file(
                    path,
                    format!("a tileset of {} needs this: {cause}", self.map_path.display()),
                )
            };
            let bytes = self.files.read(path).map_err(unread)?;
            // A tileset's rectangles are taken to count pixels as they are stored.
            let file = PictureFile::new(path, &bytes).unturned();
            let pixels = if is_one_tile { file.decode(Layout::SINGLE) } else { file.decode_map() };
            let pixels = pixels.map_err(|cause| Error::in_file(path, cause))?;
            self.pictures.insert(path.clone(), pixels.into_rgba8());
        }
        Ok(&self.pictures[path])
    }
}
