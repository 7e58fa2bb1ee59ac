//! Helpers and small sample files that the readers' tests and the fuzz targets share.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};

use super::{Error, Loaded, Memory, Options, load};
use crate::world::{Level, Shape};

pub fn try_load(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Loaded, Error> {
    load(&Memory::default().with(name, bytes), name.as_ref(), &Options::default())
}

#[track_caller]
pub fn loaded(name: &str, text: &str) -> Loaded {
    try_load(name, text).unwrap_or_else(|error| panic!("{text:.999}\n{error}"))
}

#[track_caller]
pub fn level(name: &str, text: &str) -> Level {
    loaded(name, text).level
}

/// Prints a level's wall numbers, with `.` for an open cell and `/` between rows.
pub fn wall_numbers(level: &Level) -> String {
    let cells = level.cells().map(|(_, tile)| match tile.shape {
        Shape::Open => ".".to_owned(),
        _ => tile.number.to_string(),
    });
    let cells: Vec<_> = cells.collect();
    cells.chunks(level.size().x as usize).map(|row| row.join(" ")).collect::<Vec<_>>().join("/")
}

#[track_caller]
pub fn assert_refused(name: &str, text: &str, line_and_column: (usize, usize), cause: &str) {
    match try_load(name, text) {
        Ok(loaded) => panic!("{text}\nwas read as {}", wall_numbers(&loaded.level)),
        Err(error) => assert!(
            error.line_and_column() == Some(line_and_column) && error.message().contains(cause),
            "{text}\nshould give {line_and_column:?} {cause}, not\n{error}"
        ),
    }
}

/// A cub3D scene for the `maps` folder of [`cub_project`].
pub const CUB_SCENE: &str = "NO art/1.xpm\nSO art/2.xpm\nWE ./art/3.xpm\nEA art/4.xpm
F 10,20,30\nC 40,50,60\n\n 111\n10N01\n10001\n 111\n";

/// The four XPM textures of [`CUB_SCENE`]. Each is one texel, whose blue is the file's number.
pub fn cub_project() -> Memory {
    (1..=4).fold(Memory::default(), |files, blue| {
        files.with(format!("art/{blue}.xpm"), format!(r#""1 1 1 1" "x c #00000{blue}" "x""#))
    })
}

/// The folder of third-party sample levels.
pub fn samples() -> std::path::PathBuf {
    std::env::var_os("GRIDCAST_SAMPLES").expect("GRIDCAST_SAMPLES is set").into()
}

/// A Wolfenstein game of one small map in the folder `game`, with a grey palette above it.
pub fn wolf_game() -> Memory {
    let bytes = |words: &[u16]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let plane = |middle: [u16; 6], edge: u16, pushed: u16| {
        bytes(&[&[38, 36, edge, pushed][..], &[edge; 4], &middle, &[edge; 6]].concat())
    };
    let planes = [plane([1, 108, 92, 106, 107, 21], 1, 1), plane([0, 21, 0, 145, 52, 0], 0, 98)];
    let header = bytes(&[46, 0, 86, 0, 0, 0, 40, 40, 0, 6, 3]);
    let maps =
        [&b"TED5v1.0"[..], &header, b"Cellar\0\0\0\0\0\0\0\0\0\0", &planes.concat()].concat();

    // 50 walls, and 120 sprites that are all one chunk with one texel.
    let first_wall = 6 + 6 * 170;
    let sprite = bytes(&[9, 9, 8, 7, 2, 6, 0, 0]);
    let offsets = (0..170u32).flat_map(|chunk| (first_wall + 4096 * chunk.min(50)).to_le_bytes());
    let walls = (0..50 * 4096).map(|index| (index / 4096 + index % 4096 / 64) as u8);
    let lengths = bytes(&[&[4096; 50][..], &[16; 120]].concat());
    let vswap = [bytes(&[170, 50, 170]), offsets.collect(), lengths, walls.collect(), sprite];
    let greys: String = (0..256).map(|grey| format!("{grey} {grey} {grey}\r\n")).collect();
    Memory::default()
        .with("game/GameMaps.wl1", maps)
        .with("game/MAPHEAD.WL1", bytes(&[0xabcd, 8, 0]))
        .with("game/vswap.wl1", vswap.concat())
        .with("a.pal", format!("JASC-PAL\r\n0100\r\n256\r\n{greys}"))
}

/// The files of a Wolfenstein game, as an editor saves them, with no pictures. Each map is a row of
/// floor with these object codes on it, and is named for its number.
pub fn wolf_rows(extension: &str, maps: &[&[u16]]) -> [(String, Vec<u8>); 2] {
    let bytes = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let (mut head, mut file) = (bytes(&[0xabcd]), b"TED5v1.0".to_vec());
    for (number, objects) in maps.iter().enumerate() {
        let (header, width) = (file.len() as u16, objects.len() as u16);
        let (first, length) = (header + 38, 2 + 2 * width);
        head.extend(bytes(&[header, 0]));
        file.extend(bytes(&[first, 0, first + length, 0, 0, 0, length, length, 0, width, 1]));
        file.extend(format!("{:\0<16}", format!("Floor {}", number + 1)).bytes());
        for plane in [&vec![108; objects.len()][..], objects] {
            file.extend(bytes(&[&[2 * width], plane].concat()));
        }
    }
    [(format!("MAPHEAD.{extension}"), head), (format!("MAPTEMP.{extension}"), file)]
}

/// A Tiled map of 3x2 around `body`. Its tileset's picture is [`TILES`].
pub fn tiled_map(body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="2" tileheight="2">
<tileset firstgid="1" name="a" tilewidth="2" tileheight="2"><image source="a.pgm" width="4" height="2"/></tileset>
{body}</map>"#
    )
}

/// Two tiles, for the file `a.pgm`.
pub const TILES: &str = "P2 4 2 255\n10 11 20 21\n12 13 22 23\n";

/// The extension of each format that pictures are read in.
pub const PICTURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "gif", "webp", "tga", "bmp", "pam"];

/// A picture of 16x8, black on the left and white on the right, in the format of an extension. Each
/// half is one of JPEG's blocks, so no format blurs it.
pub fn halves(extension: &str) -> Vec<u8> {
    encoded(RgbImage::from_fn(16, 8, |x, _| [if x < 8 { 0 } else { 255 }; 3].into()), extension)
}

pub fn encoded(picture: impl Into<DynamicImage>, extension: &str) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, ImageFormat::from_extension(extension).unwrap()).unwrap();
    file.into_inner()
}

/// A quarter of a second at 8 kHz and half of full scale: 440 Hz on the left, 660 Hz on the right.
pub const TONES_OGG: &[u8] = include_bytes!("../../tests/fixtures/tones.ogg");

/// A stereo WAV file of 16 bits.
pub fn wav(rate_hz: u32, frames: &[[i16; 2]]) -> Vec<u8> {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let rates = [rate_hz, 4 * rate_hz].map(u32::to_le_bytes);
    let format = [&[1, 0, 2, 0], rates.as_flattened(), &[4, 0, 16, 0]].concat();
    let samples: Vec<u8> = frames.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &format), chunk(b"data", &samples)].concat())
}

/// A zip of text files, each given with its name.
pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
    super::zip::write(&files.collect()).unwrap()
}
