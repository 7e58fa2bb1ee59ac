//! Puts a level together from the parts of a Tiled map, and reads the properties of the map itself.

use ::tiled::Map;

use super::cells::{Cells, Embedded};
use super::columns::{self, Palette};
use super::grid::Defaults;
use super::keys::{self, MAP_HEIGHTS};
use super::layers::MergedLayers;
use super::objects::{Object, Role};
use super::properties::{Literal, Place, Properties};
use super::tiles::{TileRef, TileTextures, Usage};
use super::transcriber::{Transcriber, Transcript};
use crate::formats::document::{self, Value};
use crate::formats::game::Manifest;
use crate::formats::heights::GivenHeights;
use crate::formats::native::marks::Marks;
use crate::formats::native::sounds::{self, Sounds};
use crate::formats::native::textures::Textures;
use crate::formats::native::{atmosphere, level_ref};
use crate::formats::source::Source;
use crate::formats::{Error, Files, start, wall_grid};
use crate::world::{Atmosphere, Level, Rgb, Shape};

/// The ambient light of a map that has lights and no `ambient` property. It is dim, so that the
/// lights show.
const DIM_AMBIENT: Rgb = [88, 88, 104];

/// All that a map's files hold.
pub struct Parts<'a> {
    pub map: &'a Map,
    pub cells: &'a Cells,
    pub layers: &'a MergedLayers<'a>,
    pub objects: &'a [Object<'a>],
    pub embedded: &'a Embedded,
}

/// What the readers of cells, objects and the map's properties share.
pub struct Reader<'a> {
    pub parts: &'a Parts<'a>,
    pub transcriber: &'a Transcriber<'a>,
    pub textures: Textures<'a>,
    pub tiles: TileTextures<'a>,
    pub marks: Marks,
    /// Without heights, `height`, `z`, `riser` and `roof` count for nothing, since a map may well
    /// use those names for something else.
    pub has_heights: bool,
}

pub fn read(
    files: &dyn Files,
    source: &Source,
    game: &Manifest,
    parts: &Parts,
    transcriber: &Transcriber,
) -> Result<Level, Error> {
    let of_map = Properties::of(&parts.map.properties);
    // The readers keep these two tables, so their mistakes have to be sifted out beforehand.
    let sifted = |key, check: &dyn Fn(Value) -> Result<(), Error>| {
        transcriber.leniently(of_map.table(key), |table| {
            let transcript = transcriber.write(&table, None)?;
            if !game.is_a_game() {
                transcriber.read(table, None, check)?;
            }
            Ok(transcript)
        })
    };
    let own_textures =
        sifted("textures", &|it| Textures::new(files, source.path, Some(it), game).map(drop))?;
    let own_sounds =
        sifted("sounds", &|it| Sounds::new(files, Some(it.any_table()?), game).map(drop))?;
    let (own_textures, own_sounds) = (own_textures.source(), own_sounds.source());
    let entries = (document::parse(&own_textures)?, document::parse(&own_sounds)?);
    let own_textures = Transcript::value(&own_textures, &entries.0)?;
    let own_sounds = Transcript::value(&own_sounds, &entries.1)?.any_table()?;

    let mut reader = Reader {
        parts,
        transcriber,
        textures: Textures::new(files, source.path, Some(own_textures), game)?,
        tiles: TileTextures::new(files, source.path, parts.embedded, transcriber),
        marks: Marks::default(),
        has_heights: false,
    };
    reader.check_areas()?;
    let columns = columns::read(parts, transcriber)?;
    reader.has_heights = has_heights(parts, &of_map, &columns);
    let defaults = reader.read_defaults(&of_map)?;
    let mut level = reader.build_cells(&columns, &defaults)?;
    reader.place_objects(&mut level)?;
    std::mem::take(&mut reader.marks).finish(&mut level.gameplay);
    level.atmosphere = reader.read_atmosphere(&of_map, &level)?;
    reader.place_start(&mut level)?;
    reader.check_walls(&level);

    let mut sounds = Sounds::new(files, Some(own_sounds), game)?;
    reader.add_triggers(&mut level, &mut sounds)?;
    let mut warnings = sounds.misspelt(own_sounds);
    level.gameplay.sounds = sounds.loaded;
    transcriber.leniently(of_map.only(&["name", "next", "secret", "music"]), |given| {
        transcriber.read(given, None, |value| {
            let table = value.any_table()?;
            let mut link = |key| table.read(key, |it| level_ref(files, source, it, &mut warnings));
            (level.gameplay.next, level.gameplay.secret) = (link("next")?, link("secret")?);
            level.name = table.read("name", Value::string)?.unwrap_or_default().to_owned();
            level.gameplay.music = sounds::music(files, table.get("music").or(game.music))?;
            Ok(())
        })
    })?;
    reader.textures.finish(&mut level, &mut warnings)?;
    warnings.into_iter().chain(reader.tiles.warnings).for_each(|it| transcriber.warn(it));
    Ok(level)
}

fn has_heights(parts: &Parts, of_map: &Properties, columns: &Palette<Properties>) -> bool {
    let has_sign = |it: &Properties| keys::SIGNS_OF_HEIGHTS.iter().any(|key| it.has(key));
    let mut tiles = parts.map.tilesets().iter().flat_map(|tileset| tileset.tiles());
    has_sign(of_map)
        || columns.values.iter().any(|column| has_sign(column))
        || parts.layers.tiles.iter().any(|layer| has_sign(&layer.properties))
        || tiles.any(|(_, tile)| has_sign(&Properties::of(&tile.properties)))
}

impl Reader<'_> {
    /// Hands `read` some properties as a table, in which tiles have become textures.
    pub fn read<T>(
        &mut self,
        properties: Properties,
        owner: Option<Place>,
        read: impl FnOnce(&mut Self, Value) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let properties = self.with_textures(properties)?;
        self.transcriber.read(properties, owner, |value| read(self, value))
    }

    /// Loads the tiles that properties name, and puts the names of their textures in their place.
    pub fn with_textures(&mut self, mut properties: Properties) -> Result<Properties, Error> {
        properties.try_visit(|value, place| {
            let Literal::Tile(tile) = *value else { return Ok(()) };
            let Some(tileset) = self.parts.map.tilesets().get(tile.tileset) else {
                return Err(self.transcriber.error(place, "the map has no tileset"));
            };
            let tile_ref = TileRef { tileset, id: tile.id, flips: tile.flips };
            let usage = if tile.is_surface { Usage::Surface } else { Usage::Door };
            match self.tiles.name(&mut self.textures, tile_ref, usage) {
                Ok(name) => *value = Literal::text(&name),
                // An error with a line is about a property of that tile, and is placed already.
                Err(error) if place.is_none() || error.line_and_column().is_some() => {
                    return Err(error);
                }
                Err(error) => return Err(self.transcriber.error(place, error.message())),
            }
            Ok(())
        })?;
        Ok(properties)
    }

    fn read_defaults(&mut self, of_map: &Properties) -> Result<Defaults, Error> {
        let given = of_map.only(&[&["floor", "ceiling"][..], &MAP_HEIGHTS].concat());
        self.transcriber.leniently(given.without_false(), |mut given| {
            if self.has_heights && of_map.is_true("sky") {
                given.imply("ceiling", Literal::text("sky"));
            }
            let surfaces = given.only(&["floor", "ceiling"]);
            self.read(given, None, |reader, value| {
                let table = value.any_table()?;
                table.read("floor", |value| reader.textures.get(value))?;
                table.read("ceiling", |value| reader.textures.ceiling(value))?;
                let heights = GivenHeights {
                    floor: table.read("floor_height", Value::height)?,
                    ceiling: table.read("ceiling_height", Value::height)?,
                    wall: table.read("wall_height", Value::height)?,
                    ..GivenHeights::default()
                };
                Ok(Defaults { surfaces, heights })
            })
        })
    }

    fn read_atmosphere(&mut self, of_map: &Properties, level: &Level) -> Result<Atmosphere, Error> {
        let fog = wall_grid::default_fog(level.size());
        self.transcriber.leniently(of_map.only(&atmosphere::KEYS), |mut given| {
            given.imply("fog_colour", Literal::colour(fog.fog_colour));
            if let Some(distance) = fog.fog_distance {
                given.imply("fog_distance", Literal::number(distance));
            }
            if !level.lights.is_empty() {
                given.imply("ambient", Literal::colour(DIM_AMBIENT));
            }
            // `sky = true` is about ceilings, and `fog_distance = false` takes the default fog away.
            given.retain(|key, it| it.value != Literal::Boolean(key == "sky"));
            self.read(given, None, |reader, value| {
                atmosphere::read(Some(value), &mut reader.textures, level)
            })
        })
    }

    /// Warns of a map whose walls look misread, or whose start is in one.
    fn check_walls(&self, level: &Level) {
        let warn = |place, cause| self.transcriber.warn(self.transcriber.error(place, cause));
        let walls = level.count(Shape::is_solid);
        if walls == 0 && !self.has_heights || walls == level.size().element_product() as usize {
            let share = if walls == 0 { "no" } else { "every" };
            warn(None, format!("{share} cell is a wall; name the layers `walls` and `floor`"));
        } else if let Some(solid) = start::solid_around(level, &level.start) {
            let start = self.parts.objects.iter().find(|object| object.role == Role::Start);
            warn(start.and_then(|it| it.place), format!("the start is inside {solid}"));
        }
    }
}
