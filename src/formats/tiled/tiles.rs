//! Cuts textures out of Tiled's tilesets, with their flips, animations and transparent colour.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ::tiled::{Image, Tileset};
use glam::{U64Vec2, UVec2};
use image::RgbaImage;

use super::cells::Embedded;
use super::properties::Properties;
use super::transcriber::Transcriber;
use crate::formats::error::quoted;
use crate::formats::native::textures::{self, Textures};
use crate::formats::picture::{Layout, PictureFile, Scaling};
use crate::formats::walls::WallTextures;
use crate::formats::{Error, Files, art};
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

/// What a tile's picture is needed for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// A wall, a floor or a ceiling, which is made opaque.
    Surface,
    /// A door, or anything else that may have holes.
    Door,
    Sprite,
}

impl Usage {
    /// The built-in texture that stands in for a tile whose picture is missing.
    fn stand_in(self, id: u32) -> &'static str {
        match self {
            Self::Surface => WallTextures::name(id % 8 + 1).expect("walls 1 to 8 have names"),
            Self::Door => "door",
            Self::Sprite => "barrel",
        }
    }
}

/// A cache of tileset images, and of the textures that have been cut from them.
pub struct TileTextures<'a> {
    files: &'a dyn Files,
    map_path: &'a Path,
    transcriber: &'a Transcriber<'a>,
    embedded: &'a Embedded,
    /// A picture whose file is missing is `None`.
    pictures: HashMap<PathBuf, Option<RgbaImage>>,
    /// The key is the tileset, the tile's ID, its flips, and its usage.
    names: HashMap<(*const Tileset, u32, [bool; 3], Usage), String>,
    /// A warning for each picture that is missing, or has been scaled down.
    pub warnings: Vec<Error>,
}

impl<'a> TileTextures<'a> {
    pub fn new(
        files: &'a dyn Files,
        map_path: &'a Path,
        embedded: &'a Embedded,
        transcriber: &'a Transcriber,
    ) -> Self {
        Self {
            files,
            map_path,
            embedded,
            transcriber,
            pictures: HashMap::new(),
            names: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Returns the name of a tile's texture, and adds that to `textures` if it is new.
    pub fn name(
        &mut self,
        textures: &mut Textures,
        tile: TileRef,
        usage: Usage,
    ) -> Result<String, Error> {
        let key = (std::ptr::from_ref(tile.tileset), tile.id, tile.flips, usage);
        if let Some(name) = self.names.get(&key) {
            return Ok(name.clone());
        }
        let own = tile.tileset.get_tile(tile.id).map(|it| Properties::of(&it.properties));
        let traits = own.unwrap_or_default().only(&textures::KEYS);
        let picture = match self.animation(tile)? {
            Some(picture) if usage == Usage::Surface => picture.flattened(),
            Some(picture) => picture,
            None if traits.is_empty() => return Ok(usage.stand_in(tile.id).to_owned()),
            None => art::embedded(usage.stand_in(tile.id)),
        };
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

    /// Cuts out a tile, with all its frames. Returns `None` if the picture of one is missing.
    fn animation(&mut self, tile: TileRef) -> Result<Option<Texture>, Error> {
        let to_error = |cause: &dyn std::fmt::Display| Error::in_file(&tile.tileset.source, cause);
        let animation = tile.tileset.get_tile(tile.id).and_then(|it| it.animation.clone());
        let still = ::tiled::Frame { tile_id: tile.id, duration: 1 };
        let frames = animation.filter(|it| !it.is_empty()).unwrap_or(vec![still]);
        let mut pictures = Vec::new();
        let mut texels = 0;
        for frame in &frames {
            let Some(picture) = self.cut(TileRef { id: frame.tile_id, ..tile })? else {
                return Ok(None);
            };
            texels += picture.texel_count();
            pictures.push(picture);
            LevelError::check_texels(texels).map_err(|it| to_error(&it))?;
        }
        let loop_ms: f64 = frames.iter().map(|frame| f64::from(frame.duration)).sum();
        let fps = (1000.0 * frames.len() as f64 / loop_ms).round().max(1.0) as u32;
        Texture::join(&pictures, fps)
            .map(Some)
            .ok_or_else(|| to_error(&format!("the frames of tile {} differ in size", tile.id)))
    }

    /// Cuts out one still tile: from its own image in a collection, or else from the tileset's
    /// grid.
    fn cut(&mut self, TileRef { tileset, id, flips }: TileRef) -> Result<Option<Texture>, Error> {
        let missing = format!("tile {id} is not in the tileset {}", quoted(&tileset.name));
        let missing = Error::in_file(self.map_path, missing);
        let own = tileset.get_tile(id).and_then(|tile| tile.image.clone().zip(tile.image_rect));
        let image =
            own.as_ref().map(|it| &it.0).or(tileset.image.as_ref()).ok_or(missing.clone())?;
        let Some(pixels) = self.picture(image, own.is_some())? else { return Ok(None) };
        let whole = UVec2::from(pixels.dimensions()).as_u64vec2();

        let (corner, size) = match &own {
            Some((_, rect)) => {
                let [corner, size] = [[rect.x, rect.y], [rect.width, rect.height]]
                    .map(|pair| U64Vec2::from(pair.map(|it| u64::from(it as u32))));
                (corner, U64Vec2::select(size.cmpeq(U64Vec2::ZERO), whole, size))
            }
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
        Ok(Some(texture))
    }

    /// Only the picture of a single tile may be larger than a map, since the cache may drop a
    /// tileset's and have to decode it again for each of its tiles.
    fn picture(
        &mut self,
        Image { source: path, .. }: &Image,
        is_one_tile: bool,
    ) -> Result<Option<&RgbaImage>, Error> {
        if !self.pictures.contains_key(path) {
            let kept = self.pictures.values().flatten().map(|it| it.len() / 4);
            if kept.sum::<usize>() >= KEPT_PIXELS {
                self.pictures.retain(|_, it| it.is_none());
            }
            let decode = |bytes: Vec<u8>| {
                // A tileset's rectangles are taken to count pixels as they are stored.
                let file = PictureFile::new(path, &bytes).unturned();
                if is_one_tile { file.decode(Layout::SINGLE) } else { file.decode_map() }
            };
            let pixels = self.file(path)?.map(decode).transpose();
            let pixels = pixels.map_err(|cause| Error::in_file(path, cause))?;
            self.pictures.insert(path.clone(), pixels.map(|it| it.into_rgba8()));
        }
        Ok(self.pictures[path].as_ref())
    }

    /// Reads a picture's file. A missing one gets only a warning, since a map is often published
    /// without art that is licensed apart, or that its game draws for itself.
    fn file(&mut self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        if let Some(bytes) = path.file_name().and_then(|name| self.embedded.get(name.to_str()?)) {
            return Ok(Some(bytes.clone()));
        }
        match self.files.read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                let cause = format!("{} is missing, so built-in art stands in", path.display());
                self.warnings.push(Error::in_file(self.map_path, cause).spoiling_play());
                Ok(None)
            }
            Err(cause) => {
                let cause = format!("a tileset of {} needs this: {cause}", self.map_path.display());
                Err(Error::in_file(path, cause))
            }
        }
    }
}
