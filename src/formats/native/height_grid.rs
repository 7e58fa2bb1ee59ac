//! Reads the grids of heights that lie over the map. Each is written as characters or as numbers,
//! or comes from a greyscale picture (a heightmap).

use glam::{IVec2, UVec2};

use super::layer::Rows;
use super::textures::Textures;
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value};
use crate::formats::error::quoted;
use crate::formats::heights::GivenHeights;
use crate::formats::source::TextSpan;
use crate::world::{Height, LevelError};

/// The keys of the grids for floors, for ceilings and for `height`.
pub(super) const KEYS: [&str; 3] = ["floor_height_grid", "ceiling_height_grid", "wall_height_grid"];
/// The keys of one grid. It has one of the first three, which hold its cells.
const GRID_KEYS: [&str; 6] = ["characters", "numbers", "picture", "scale", "offset", "step"];

/// The height of each cell, row by row. A cell of `None` keeps what the legend gave it.
type Cells = Vec<Option<Height>>;

/// A level's grids of heights, in the order of [`KEYS`]. One that the level lacks is empty.
pub(super) struct HeightGrids {
    width: u32,
    grids: [Cells; 3],
}

impl HeightGrids {
    pub fn read<'a>(
        root: TomlTable<'a>,
        main: &Rows<'a>,
        textures: &Textures,
    ) -> Result<Self, Error> {
        let mut grids = <[Cells; 3]>::default();
        for (key, cells) in KEYS.into_iter().zip(&mut grids) {
            root.update(key, cells, |value| read_grid(value.table(&GRID_KEYS)?, main, textures))?;
        }
        Ok(Self { width: main.size.x, grids })
    }

    pub fn is_empty(&self) -> bool {
        self.grids.iter().all(Vec::is_empty)
    }

    /// The heights that the grids give a cell of the map.
    pub fn at(&self, cell: IVec2) -> GivenHeights {
        let index = (cell.y as u32 * self.width + cell.x as u32) as usize;
        let [floor, ceiling, top] = self.grids.each_ref().map(|cells| *cells.get(index)?);
        GivenHeights { floor, ceiling, top, ..GivenHeights::default() }
    }
}

/// Returns an open map as large as the picture of the floor's heights, if the level has one. A
/// terrain then needs no `grid`.
pub(super) fn open_map<'a>(
    root: TomlTable<'a>,
    textures: &Textures,
) -> Result<Option<Rows<'a>>, Error> {
    let table = root.read(KEYS[0], |value| value.table(&GRID_KEYS))?;
    let Some(file) = table.and_then(|table| table.get("picture")) else { return Ok(None) };
    Ok(Some(Rows::blank(file, textures.read_picture(file, |it| it.map_size())?)))
}

fn read_grid<'a>(
    table: TomlTable<'a>,
    main: &Rows<'a>,
    textures: &Textures,
) -> Result<Cells, Error> {
    let scale = Scale::read(table)?;
    let mut sources = table.values().into_iter().filter(|it| GRID_KEYS[..3].contains(&it.key));
    let choice = "a grid of heights has one of `characters`, `numbers` and `picture`";
    match (sources.next(), sources.next()) {
        (None, _) => Err(table.error(choice)),
        (_, Some(second)) => Err(second.key_error(choice)),
        (Some(value), None) => match value.key {
            "characters" => read_characters(&main.overlay(value)?, scale),
            "numbers" => read_numbers(value, main.size, scale),
            _ => read_picture(value, textures, main.size, scale),
        },
    }
}

/// Turns the values in a grid into heights.
#[derive(Clone, Copy)]
struct Scale {
    factor: f64,
    offset: f64,
    step: Option<f64>,
}

impl Scale {
    fn read(table: TomlTable) -> Result<Self, Error> {
        let range = Height::CELLS.end() - Height::CELLS.start();
        Ok(Self {
            factor: table.read("scale", |value| value.number(-range..=range))?.unwrap_or(1.0),
            offset: table.read("offset", |value| value.number(Height::CELLS))?.unwrap_or(0.0),
            step: table.read("step", |value| value.number(0.001..=range))?,
        })
    }

    fn height_of(self, value: f64) -> Result<Height, LevelError> {
        let rise = self.factor * value;
        Height::new(self.offset + self.step.map_or(rise, |step| (rise / step).round() * step))
    }
}

/// Reads digits, and then small letters, as the values from 0 to 35.
fn read_characters(rows: &Rows, scale: Scale) -> Result<Cells, Error> {
    let height_of = |(cell, character): (IVec2, char)| match character.to_digit(36) {
        Some(digit) if !character.is_ascii_uppercase() => {
            scale.height_of(digit.into()).map(Some).map_err(|cause| rows.error(cell, cause))
        }
        _ if " .#".contains(character) => Ok(None),
        _ => {
            let advice = "write 0 to 9, a to z for 10 to 35, or `.` for no change";
            Err(rows.error(cell, format!("{} is not a height; {advice}", quoted(character))))
        }
    };
    rows.cells().map(height_of).collect()
}

/// Reads rows of numbers. Their columns need not line up, so a missing one would shift the rest
/// unseen, and the grid must therefore be as large as the map.
fn read_numbers(value: Value, size: UVec2, scale: Scale) -> Result<Cells, Error> {
    let [width, height] = size.to_array().map(|side| side as usize);
    let error = |at: TextSpan, cause: String| value.error_in_string(at.offset, cause);
    let lines = TextSpan { text: value.string()?, offset: 0 }.lines().map(TextSpan::trim);
    let rows = lines.filter(|row| !row.text.is_empty());
    let count = rows.clone().count();
    if count != height {
        return Err(value.error(format!("there are {count} rows here, and {height} in the map")));
    }
    let mut cells = Cells::with_capacity(width * height);
    for row in rows {
        let mut count = 0;
        for field in fields_of(row) {
            let number = field.text.parse().ok().filter(|number: &f64| number.is_finite());
            let height = match number {
                Some(number) => scale.height_of(number).map(Some).map_err(|it| it.to_string()),
                None if ["", ".", "#"].contains(&field.text) => Ok(None),
                None => Err(format!("{} is not a number, such as 1.25", quoted(field.text))),
            };
            cells.push(height.map_err(|cause| error(field, cause))?);
            count += 1;
        }
        if count != width {
            return Err(error(row, format!("this row has {count} cells, and the map {width}")));
        }
    }
    Ok(cells)
}

/// Splits a row at its semicolons or commas, of which the last may end it, or else at its spaces.
fn fields_of(row: TextSpan<'_>) -> impl Iterator<Item = TextSpan<'_>> {
    let separator = [';', ','].into_iter().find(|&separator| row.text.contains(separator));
    let parts_fields = move |it: char| separator.map_or(it.is_whitespace(), |sign| it == sign);
    let fields = row.text.split_terminator(parts_fields);
    let fields = fields.filter(move |field| separator.is_some() || !field.is_empty());
    fields.map(move |field| row.of(field).trim())
}

/// Reads a picture in which black is 0 and white is 1. A transparent pixel gives no height.
fn read_picture(
    file: Value,
    textures: &Textures,
    size: UVec2,
    scale: Scale,
) -> Result<Cells, Error> {
    let pixels = textures.read_picture(file, |it| it.decode_map())?.into_rgba16();
    let (width, height) = pixels.dimensions();
    if UVec2::new(width, height) != size {
        let cause = format!("it is {width}x{height}, and the map is {}x{}", size.x, size.y);
        return Err(file.unusable(cause));
    }
    let heights =
        pixels.enumerate_pixels().map(|(x, y, &image::Rgba([red, green, blue, alpha]))| {
            let height = if alpha <= u16::MAX / 2 {
                Ok(None)
            } else if red == green && green == blue {
                let grey = f64::from(red) / f64::from(u16::MAX);
                scale.height_of(grey).map(Some).map_err(|cause| cause.to_string())
            } else {
                Err("it has colour; save it as greyscale".to_owned())
            };
            height.map_err(|cause| file.unusable(format!("at the pixel {x},{y}, {cause}")))
        });
    heights.collect()
}
