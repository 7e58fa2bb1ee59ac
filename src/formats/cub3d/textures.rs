//! Loads the textures that a cub3D scene's settings name. Built-in art stands in for one that a bonus
//! scene lacks.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::bonus::Bonus;
use super::map::SPRITE;
use super::settings::{CubSettings, MANDATORY, Paint};
use crate::formats::art::BuiltinArt;
use crate::formats::error::quoted;
use crate::formats::picture::{Layout, PictureFile, Sheet};
use crate::formats::source::{Source, TextSpan};
use crate::formats::{Error, Files, folder_of, xpm};
use crate::world::{Atlas, LevelError, Sprite, Texel, Texture, TextureId};

/// A scene cannot give the speed of an animation, so all run at this one.
const ANIMATION_FPS: u32 = 6;

pub struct SceneTextures<'a> {
    files: &'a dyn Files,
    source: &'a Source<'a>,
    settings: &'a CubSettings<'a>,
    bonus: &'a mut Bonus,
    builtin_art: BuiltinArt,
    /// The texture of each setting that has been asked for.
    known: HashMap<String, Option<TextureId>>,
    /// What looked wrong in the pictures.
    pub warnings: Vec<Error>,
}

impl<'a> SceneTextures<'a> {
    pub fn new(
        files: &'a dyn Files,
        source: &'a Source,
        settings: &'a CubSettings,
        bonus: &'a mut Bonus,
    ) -> Self {
        let (builtin_art, known, warnings) = Default::default();
        Self { files, source, settings, bonus, builtin_art, known, warnings }
    }

    /// The texture of a wall, the floor or the ceiling.
    pub fn surface(
        &mut self,
        atlas: &mut Atlas,
        key: &str,
        stand_in: &str,
    ) -> Result<TextureId, Error> {
        self.own(atlas, key, true)?.map_or_else(|| self.builtin(atlas, stand_in), Ok)
    }

    pub fn door(&mut self, atlas: &mut Atlas) -> Result<TextureId, Error> {
        self.own(atlas, "DO", false)?.map_or_else(|| self.builtin(atlas, "door"), Ok)
    }

    /// The sprite of a character. Only that of `2` has a default.
    pub fn sprite(&mut self, atlas: &mut Atlas, character: u8) -> Result<Option<Sprite>, Error> {
        let texture = match self.of_cell(atlas, character, false)? {
            None if character == SPRITE => self.own(atlas, "S", false)?,
            texture => texture,
        };
        if texture.is_none() && character == SPRITE {
            let barrel = self.builtin_art.sprite(atlas, "barrel");
            return barrel.map(Some).map_err(|cause| Error::in_file(self.source.path, cause));
        }
        Ok(texture.map(|texture| Sprite::new(0.0, 0.0, texture)))
    }

    /// The texture of the setting that is named for a character of the map, unless that is `F` or `C`.
    pub fn of_cell(
        &mut self,
        atlas: &mut Atlas,
        character: u8,
        is_surface: bool,
    ) -> Result<Option<TextureId>, Error> {
        let mut buffer = [0; 4];
        let key = &*char::from(character).encode_utf8(&mut buffer);
        if MANDATORY.contains(&key) { Ok(None) } else { self.own(atlas, key, is_surface) }
    }

    /// The texture of a setting, if the scene has one that can be used. A surface is made opaque.
    fn own(
        &mut self,
        atlas: &mut Atlas,
        key: &str,
        is_surface: bool,
    ) -> Result<Option<TextureId>, Error> {
        if let Some(&known) = self.known.get(key) {
            return Ok(known);
        }
        let texture = match self.settings.get(key).map(|paint| self.texture(paint)).transpose() {
            Ok(texture) => texture,
            Err(fault) => self.bonus.forgive(fault).map(|()| None)?,
        };
        let id = texture.map(|it| atlas.add(if is_surface { it.flattened() } else { it }));
        let id = id.transpose().map_err(|cause| Error::in_file(self.source.path, cause))?;
        Ok(*self.known.entry(key.to_owned()).or_insert(id))
    }

    fn builtin(&mut self, atlas: &mut Atlas, name: &str) -> Result<TextureId, Error> {
        self.builtin_art.get(atlas, name).map_err(|cause| Error::in_file(self.source.path, cause))
    }

    /// Loads a plain colour, a picture, or the frames of an animation.
    fn texture(&mut self, paint: &Paint) -> Result<Texture, Error> {
        let paths = match paint {
            Paint::Colour(colour) => return Ok(Texture::plain(Texel::opaque(*colour))),
            Paint::Files(paths) => paths,
        };
        let mut frames = Vec::new();
        let mut texels = 0;
        for &path in paths {
            // A path may hold spaces, but in a bonus scene more paths or numbers may follow it.
            let first_word = path.of(path.text.split_whitespace().next().unwrap_or_default());
            let frame = match self.picture(path) {
                Err(_) if self.bonus.is_used() && first_word.text != path.text => {
                    self.picture(first_word)?
                }
                frame => frame?,
            };
            texels += frame.texel_count();
            LevelError::check_texels(texels).map_err(|it| self.source.error(path.offset, it))?;
            frames.push(frame);
        }
        let unequal = "the frames of this texture differ in size";
        Texture::join(&frames, ANIMATION_FPS)
            .ok_or_else(|| self.source.error(paths[0].offset, unequal))
    }

    /// Loads an image that the scene names. Its path is relative to the folder that the student's
    /// program ran in, so the scene's folder, the three above it and the working folder are tried.
    fn picture(&mut self, written: TextSpan) -> Result<Texture, Error> {
        let Self { files, source, warnings, .. } = self;
        let unusable = |cause: &dyn std::fmt::Display| {
            source.error(written.offset, format!("cannot use {}: {cause}", quoted(written.text)))
        };
        let above = ["", "..", "../..", "../../.."].map(|up| folder_of(source.path).join(up));
        let mut found = None;
        for folder in above.into_iter().chain([PathBuf::new()]) {
            let path = folder.join(written.text);
            match files.read(&path) {
                Ok(bytes) => {
                    found = Some((path, bytes));
                    break;
                }
                Err(cause) if cause.kind() == ErrorKind::NotFound => {}
                Err(cause) => return Err(unusable(&cause)),
            }
        }
        let Some((path, bytes)) = found else {
            return Err(unusable(
                &"it is not beside the scene, above it, or in the working folder",
            ));
        };

        let file = PictureFile::new(&path, &bytes);
        // A picture in a format that cannot be read is refused as such, and not as a bad XPM.
        if file.format.is_some() || image::guess_format(&bytes).is_ok() {
            let sheet = Sheet::decode(file, Layout::SINGLE).map_err(|cause| unusable(&cause))?;
            let warning = sheet.scaling().warning(written.text);
            warnings.extend(warning.map(|cause| source.error(written.offset, cause)));
            return sheet.cut().map_err(|cause| unusable(&cause));
        }
        Source::decode(&path, bytes).and_then(|text| xpm::read(&text, warnings)).map_err(|error| {
            let place =
                error.line_and_column().map(|(line, column)| format!("at {line}:{column}, "));
            unusable(&format!("{}{}", place.unwrap_or_default(), error.message()))
        })
    }
}
