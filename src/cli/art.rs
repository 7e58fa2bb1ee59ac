//! `gridcast art`: draws a labelled contact sheet of the built-in textures.

use std::io::Cursor;
use std::path::PathBuf;

use glam::UVec2;
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba, RgbaImage};

use super::{Failure, expect_extension, save};
use crate::app::panel::{BACKDROP, FAINT, GOLD, TEXT};
use crate::formats::art::{self, Group};
use crate::render::frame::letterbox;
use crate::world::{Rgb, Texture};

/// The side of the square that a picture is fitted into. A wall fills it texel for pixel.
const PICTURE_PX: u32 = 128;
const GAP_PX: u32 = 12;
const COLUMNS: u32 = 12;
/// A sky is so wide that it takes several columns.
const SKY_COLUMNS: u32 = 3;
const LINE_PX: u32 = 11;
const COLUMN_PX: u32 = PICTURE_PX + GAP_PX;
/// A picture, its two lines of text and a gap.
const ROW_PX: u32 = PICTURE_PX + 2 * LINE_PX + GAP_PX;
const HEADING_ZOOM: u32 = 2;
const HEADING_PX: u32 = HEADING_ZOOM * LINE_PX + GAP_PX / 2;
const CHECKER_PX: u32 = 8;
const CHECKERS: [Rgb; 2] = [[84, 86, 96], [104, 106, 116]];

#[derive(clap::Args)]
pub struct Args {
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    expect_extension(&args.output, "png")?;
    let mut png = Cursor::new(Vec::new());
    contact_sheet().write_to(&mut png, ImageFormat::Png).expect("memory takes any write");
    save(&args.output, png.get_ref())
}

/// Lays the groups out one below the other.
fn contact_sheet() -> RgbaImage {
    let font = art::embedded("font");
    let sections: Vec<RgbaImage> =
        art::groups().into_iter().map(|(group, names)| section(group, &names, &font)).collect();
    let mut sheet = backdrop(GAP_PX + sections.iter().map(RgbaImage::height).sum::<u32>());
    let mut top = GAP_PX;
    for section in sections {
        imageops::replace(&mut sheet, &section, 0, top.into());
        top += section.height();
    }
    sheet
}

/// Draws a group's heading, and under it rows of labelled pictures.
fn section(group: Group, names: &[&str], font: &Texture) -> RgbaImage {
    let span = if group == Group::Skies { SKY_COLUMNS } else { 1 };
    let per_row = COLUMNS / span;
    let room = UVec2::new(span * COLUMN_PX - GAP_PX, PICTURE_PX);
    let mut section = backdrop(HEADING_PX + (names.len() as u32).div_ceil(per_row) * ROW_PX);
    let mut place = |picture: RgbaImage, corner: UVec2| {
        imageops::overlay(&mut section, &picture, corner.x.into(), corner.y.into());
    };
    place(magnified(&lettered(&group.to_string(), GOLD, font), HEADING_ZOOM), UVec2::X * GAP_PX);
    for (index, name) in (0..).zip(names) {
        let texture = art::embedded(name);
        let cell = UVec2::new(index % per_row * span, index / per_row);
        let corner = UVec2::new(GAP_PX, HEADING_PX) + cell * UVec2::new(COLUMN_PX, ROW_PX);
        let under = |line| corner + UVec2::Y * (PICTURE_PX + 1 + line * LINE_PX);
        place(thumbnail(&texture, room), corner);
        place(lettered(name, TEXT, font), under(0));
        place(lettered(&layout(&texture), FAINT, font), under(1));
    }
    section
}

/// Says how many frames and views a texture has, or nothing for a single picture.
fn layout(texture: &Texture) -> String {
    let counts = [(texture.frames(), "frames"), (texture.views(), "views")];
    let several = counts.iter().filter(|(count, _)| *count > 1);
    Vec::from_iter(several.map(|(count, what)| format!("{count} {what}"))).join(" x ")
}

/// Fits a texture onto a checkerboard. The middle frame shows the most of an attack or a death.
fn thumbnail(texture: &Texture, room: UVec2) -> RgbaImage {
    let picture = frame_of(texture, texture.frames() / 2);
    let size = UVec2::from(picture.dimensions());
    let fitted = match (room / size).min_element() {
        0 => {
            let (_, size) = letterbox(size, room);
            imageops::resize(&picture, size.x, size.y, FilterType::Triangle)
        }
        zoom => magnified(&picture, zoom),
    };
    let checker = |x, y| opaque(CHECKERS[(x / CHECKER_PX + y / CHECKER_PX) as usize % 2]);
    let mut board = RgbaImage::from_fn(room.x, room.y, checker);
    let corner = (room - UVec2::from(fitted.dimensions())) / 2;
    imageops::overlay(&mut board, &fitted, corner.x.into(), corner.y.into());
    board
}

/// Draws a line of ASCII on a clear ground.
fn lettered(text: &str, [red, green, blue]: Rgb, font: &Texture) -> RgbaImage {
    let mut line = RgbaImage::new(text.len() as u32 * font.width(), font.height());
    for (column, letter) in (0..).zip(text.bytes()) {
        let glyph = frame_of(font, (letter - b' ').into());
        imageops::replace(&mut line, &glyph, column * i64::from(font.width()), 0);
    }
    line.pixels_mut().for_each(|pixel| *pixel = Rgba([red, green, blue, pixel[3]]));
    line
}

/// One frame of a texture's first view.
fn frame_of(texture: &Texture, frame: u32) -> RgbaImage {
    let texels = texture.pictures().nth(frame as usize).expect("callers name a frame that it has");
    let texel = |x, y| Rgba(texels[(y * texture.width() + x) as usize].rgba());
    RgbaImage::from_fn(texture.width(), texture.height(), texel)
}

fn magnified(picture: &RgbaImage, zoom: u32) -> RgbaImage {
    imageops::resize(picture, picture.width() * zoom, picture.height() * zoom, FilterType::Nearest)
}

/// An empty strip of the sheet's width.
fn backdrop(height_px: u32) -> RgbaImage {
    RgbaImage::from_pixel(GAP_PX + COLUMNS * COLUMN_PX, height_px, opaque(BACKDROP))
}

fn opaque([red, green, blue]: Rgb) -> Rgba<u8> {
    Rgba([red, green, blue, u8::MAX])
}
