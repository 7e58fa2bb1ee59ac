use glam::{IVec2, UVec2};
use image::codecs::gif::GifEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, Frame, GrayImage, ImageEncoder, RgbImage, RgbaImage};

use super::{Layout, PictureFile, Scaling, Sheet};
use crate::formats::testing::{
    CUB_SCENE, PICTURE_EXTENSIONS, cub_project, encoded, halves, tiled_map, try_load, wall_numbers,
};
use crate::formats::{Error, Loaded, Memory, Options, load};
use crate::world::{Texel, Texture};

/// Loads a level of one wall, whose texture is the table with these keys, on the third line.
fn load_wall(files: Memory, keys: &str) -> Result<Loaded, Error> {
    let text = format!("version = 1\ngrid = 'w'\ntextures.w = {{ {keys} }}\nlegend.w = 'w'");
    load(&files.with("a.toml", text), "a.toml".as_ref(), &Options::default())
}

fn load_texture(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Loaded, Error> {
    load_wall(Memory::default().with(name, bytes), &format!("from = '{name}'"))
}

/// The texture on the west of the first wall.
fn wall(loaded: &Loaded) -> &Texture {
    let (_, tile) = loaded.level.cells().find(|(_, tile)| tile.shape.is_solid()).unwrap();
    &loaded.level.atlas[tile.faces[0]]
}

fn size(texture: &Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

/// A texture that is black where `is_black` says so, and else white.
fn black_and_white([width, height]: [u32; 2], is_black: fn(u32, u32) -> bool) -> Texture {
    let texel_at = |x, y| Texel::opaque([if is_black(x, y) { 0 } else { 255 }; 3]);
    Texture::from_fn(width, height, texel_at).unwrap()
}

/// Loads a picture as a wall of a gridcast level, of a cub3D scene and of a Tiled map.
fn load_in_each_format(name: &str, bytes: &[u8], [width, height]: [u32; 2]) -> [Loaded; 3] {
    let map = tiled_map(&format!(
        r#"<tileset firstgid="9" name="b" tilewidth="2" tileheight="2" tilecount="1" columns="0">
<tile id="0"><image source="{name}" width="{width}" height="{height}"/></tile></tileset>
<layer name="walls" width="3" height="2"><data encoding="csv">9,0,0,0,0,0</data></layer>"#
    ));
    let scene = CUB_SCENE.replace("art/4.xpm", name);
    let files = cub_project().with(name, bytes).with("a.cub", scene).with("a.tmx", map);
    let other = |path: &str| load(&files, path.as_ref(), &Options::default());
    let all = [load_texture(name, bytes), other("a.cub"), other("a.tmx")];
    all.map(|loaded| loaded.unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn every_format_is_a_texture() {
    let expected = black_and_white([16, 8], |x, _| x < 8);
    for extension in PICTURE_EXTENSIONS {
        let name = format!("b.{}", extension.to_uppercase());
        for loaded in load_in_each_format(&name, &halves(extension), [16, 8]) {
            assert_eq!(*wall(&loaded), expected, "{name} in {}", loaded.format);
        }
    }
}

#[test]
fn every_format_is_a_map_and_a_heightmap() {
    let row = "1 1 1 1 1 1 1 1 . . . . . . . .";
    for extension in PICTURE_EXTENSIONS {
        let name = format!("b.{extension}");
        let map = try_load(&name, halves(extension)).unwrap();
        assert_eq!(wall_numbers(&map.level), [row; 8].join("/"), "{name}");
        assert_eq!(map.warnings, []);

        let text = format!("version = 2\nfloor_height_grid.picture = '{name}'");
        let files = Memory::default().with(&name, halves(extension)).with("a.toml", text);
        let terrain = load(&files, "a.toml".as_ref(), &Options::default()).unwrap().level;
        let heights = [7, 8].map(|x| terrain.tile(IVec2::new(x, 0)).unwrap().floor_height.cells());
        assert_eq!(heights, [0.0, 1.0], "{name}");
    }
}

#[test]
fn a_signature_outweighs_a_name() {
    for extension in ["png", "jpg", "gif", "webp"] {
        assert_eq!(try_load("download", halves(extension)).unwrap().format, "picture");
        assert_eq!(size(wall(&load_texture("b.tga", halves(extension)).unwrap())), [16, 8]);
    }
    assert!(load_texture("b.png", halves("tga")).unwrap_err().message().contains("not a PNG"));
}

#[test]
fn a_coloured_jpeg_as_a_map_gets_a_warning() {
    let map = RgbImage::from_fn(32, 16, |x, _| if x < 16 { [200, 0, 0] } else { [255; 3] }.into());
    let warnings = |extension| try_load("a.png", encoded(map.clone(), extension)).unwrap().warnings;
    assert!(matches!(&warnings("jpg")[..], [warning] if warning.message().contains("blurs")));
    assert_eq!(warnings("png"), []);
}

/// The JPEG of [`halves`], with EXIF data.
fn jpeg_with_exif(exif: &[u8]) -> Vec<u8> {
    let pixels = image::load_from_memory(&halves("png")).unwrap();
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.write_image(pixels.as_bytes(), 16, 8, ExtendedColorType::Rgb8).unwrap();
    file
}

#[test]
fn a_photo_is_turned_upright() {
    for (orientation, expected) in [
        (1, black_and_white([16, 8], |x, _| x < 8)),
        (3, black_and_white([16, 8], |x, _| x >= 8)),
        (6, black_and_white([8, 16], |_, y| y < 8)),
        (8, black_and_white([8, 16], |_, y| y >= 8)),
    ] {
        // This is a TIFF directory whose one entry is the tag 0x112, with one 16-bit number.
        let head = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let photo = jpeg_with_exif(&[&head[..], &[orientation], &[0; 6]].concat());
        assert_eq!(*wall(&load_texture("b.jpg", &*photo).unwrap()), expected, "{orientation}");
        let map = try_load("b.jpg", photo).unwrap().level;
        assert_eq!(map.size().to_array(), size(&expected));
    }
}

#[test]
fn an_animated_gif_gives_its_first_frame() {
    let frames = [[9, 8, 7, 255], [200, 0, 0, 255]];
    let frames = frames.map(|rgba| Frame::new(RgbaImage::from_pixel(1, 1, rgba.into())));
    let mut file = Vec::new();
    GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    let loaded = load_texture("b.gif", file).unwrap();
    assert_eq!(*wall(&loaded), Texture::plain(Texel::opaque([9, 8, 7])));
}

#[test]
fn a_file_that_is_cut_short_is_refused_or_has_lost_no_pixel() {
    let whole = black_and_white([16, 8], |x, _| x < 8);
    let with_thumbnail = ("jpg", jpeg_with_exif(&halves("jpg")));
    let files = PICTURE_EXTENSIONS.map(|extension| (extension, halves(extension)));
    for (extension, file) in files.into_iter().chain([with_thumbnail]) {
        let name = format!("b.{extension}");
        for length in 0..file.len() {
            let picture = PictureFile::new(name.as_ref(), &file[..length]);
            if let Ok(sheet) = Sheet::decode(picture, Layout::SINGLE) {
                assert_eq!(sheet.cut().unwrap(), whole, "{length} bytes of {name}");
            }
        }
        let error = load_texture(&name, &file[..file.len() / 2]).unwrap_err();
        assert_eq!(error.line_and_column(), Some((3, 23)));
        assert!(error.message().contains(&name) && error.message().contains("save it again"));
    }
}

#[test]
fn what_follows_a_jpeg_is_ignored() {
    let with_film = [halves("jpg"), b"ftypmp42\xff\xda".into()].concat();
    assert_eq!(size(wall(&load_texture("b.jpg", with_film).unwrap())), [16, 8]);
}

#[test]
fn a_picture_is_scaled_to_the_largest_size_that_fits() {
    for (from, to) in [
        ([4096, 4096], [4096, 4096]),
        ([8192, 4096], [8192, 4096]),
        ([4097, 4097], [4096, 4096]),
        ([8064, 6048], [4096, 3072]),
        ([6048, 8064], [3072, 4096]),
        ([8191, 4096], [4096, 2048]),
        ([16_383, 8191], [8192, 4095]),
        ([16_384, 1], [8192, 1]),
        ([1, 16_384], [1, 4096]),
    ] {
        let scaling = Scaling::to_fit(from.into(), Layout::SINGLE);
        assert_eq!(scaling.to, UVec2::from(to));
        assert!(to[0].max(to[1]) <= Texture::longest_side(to[0], to[1]));
        assert_eq!(scaling.warning("a").is_some(), from != to);
    }
}

#[test]
fn a_large_picture_is_scaled_down_with_a_warning() {
    let stripes = GrayImage::from_fn(4, 8192, |_, y| [200 * (y % 2) as u8].into());
    let grey = Texture::from_fn(2, 4096, |_, _| Texel::opaque([100; 3])).unwrap();
    let all = load_in_each_format("b.png", &encoded(stripes, "png"), [4, 8192]);
    for (loaded, place) in all.iter().zip([Some((3, 23)), Some((4, 4)), None]) {
        assert!(*wall(loaded) == grey, "{}", loaded.format);
        let cause = "`b.png` is 4x8192, so it is scaled down to 2x4096";
        let warning = loaded.warnings.iter().find(|it| it.message().starts_with(cause));
        assert_eq!(warning.map(Error::line_and_column), Some(place), "{:?}", loaded.warnings);
    }
}

#[test]
fn scaling_keeps_frames_apart_and_takes_the_glow_along() {
    // In the upper half, every other row is a clear green that must not show.
    let colours = [[200, 0, 0, 255], [0, 0, 200, 255]];
    let pixel_at = |x: u32, y: u32| {
        if y < 4096 && y % 2 == 1 { [0, 255, 0, 0] } else { colours[x as usize / 3] }
    };
    let sheet = RgbaImage::from_fn(6, 8192, |x, y| pixel_at(x, y).into());
    let mask = GrayImage::from_fn(6, 8192, |_, y| [200 * (y % 2) as u8].into());
    let files = Memory::default().with("b.png", encoded(sheet, "png"));
    let files = files.with("mask.tga", encoded(mask, "tga"));
    let loaded = load_wall(files, "from = 'b.png', frames = 2, glow = 'mask.tga'").unwrap();
    let expected = Texture::from_sheet(2, 4096, 2, 1, |frame, y| {
        let [red, green, blue, _] = colours[frame as usize];
        Texel::new([red, green, blue, if y < 2048 { 128 } else { 255 }], 100)
    });
    assert!(*wall(&loaded) == expected.unwrap().animated(8));
}

#[test]
fn a_picture_past_the_limit_is_refused_by_its_header() {
    // Each says that it is 65535x65535, and has no pixels to speak of.
    let huge = |extension, at: usize| {
        let mut file = halves(extension);
        file[at..at + 4].fill(0xff);
        (format!("b.{extension}"), file)
    };
    let frame_header = halves("jpg").windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    for (name, file) in [huge("jpg", frame_header + 5), huge("gif", 6), huge("tga", 12)] {
        let as_texture = load_texture(&name, &*file).unwrap_err();
        assert!(as_texture.message().contains("65535x65535; scale it down"), "{as_texture}");
        let as_map = try_load(&name, file).unwrap_err();
        assert!(as_map.message().contains("65535x65535; each side must be 1 to 4096"), "{as_map}");
    }
}
