//! Checks of the whole set against what the engine expects of it.

use std::collections::BTreeSet;
use std::fs;

use image::GenericImageView;

use crate::catalog::{self, CATALOG, Entry, Format, Tiling};
use crate::picture::{Picture, Pixel, Pose};
use crate::{art_folder, font, generate, output};

fn read(file_name: &str) -> Vec<u8> {
    fs::read(art_folder().join(file_name)).unwrap_or_else(|error| panic!("{file_name}: {error}"))
}

/// Returns the size of a PNG or a JPEG, and its samples.
fn decode(bytes: &[u8]) -> ((u32, u32), Vec<u8>) {
    let picture = image::load_from_memory(bytes).unwrap();
    (picture.dimensions(), picture.into_bytes())
}

/// The first picture of an entry. A sky takes long to draw, so it is read from its file.
fn first_picture(entry: &Entry) -> Picture {
    let Format::Jpeg { .. } = entry.format else {
        return (entry.draw)(Pose::new(0, entry.frames, 0, entry.zoom));
    };
    let stored = image::load_from_memory(&read(&output::file_name(entry))).unwrap().into_rgb32f();
    Picture::from_fn(stored.width() as usize, stored.height() as usize, |p| {
        Pixel::opaque(stored.get_pixel(p.x as u32, p.y as u32).0.into())
    })
}

/// Whether the step from the last line to the first is no harsher than steps inside.
fn joins(lines: usize, length: usize, pixel: impl Fn(usize, usize) -> Pixel) -> bool {
    let rgba = |line, along| {
        let Pixel { color, alpha, .. } = pixel(line % lines, along);
        color.extend(1.0) * alpha
    };
    let step = |line| -> f32 {
        (0..length).map(|along| rgba(line, along).distance(rgba(line + 1, along))).sum()
    };
    step(lines - 1) <= (0..lines - 1).map(step).fold(0.0, f32::max) * 1.1
}

#[test]
fn the_seam_check_notices_a_seam() {
    assert!(!joins(8, 8, |line, _| Pixel::opaque(glam::Vec3::splat(line as f32 / 8.0))));
}

#[test]
fn textures_tile_without_seams() {
    for entry in CATALOG.iter().filter(|entry| entry.tiling != Tiling::None) {
        let picture = first_picture(entry);
        let across = joins(picture.width, picture.height, |x, y| picture.at(x, y));
        let down = joins(picture.height, picture.width, |y, x| picture.at(x, y));
        assert!(across, "{} has a vertical seam", entry.name);
        assert!(down || entry.tiling != Tiling::Both, "{} has a horizontal seam", entry.name);
    }
}

#[test]
fn the_index_matches_the_files() {
    let index = String::from_utf8(read("index.toml")).unwrap();
    assert!(index.lines().eq(output::index(CATALOG).lines()));

    let mut unclaimed: BTreeSet<_> = fs::read_dir(art_folder())
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    for entry in CATALOG {
        let picture = output::file_name(entry);
        let glow = format!("{}.glow.png", entry.name);
        assert!(unclaimed.remove(&picture), "{picture} is missing or listed twice");
        let (width, height) = decode(&read(&picture)).0;
        assert_eq!(
            (width as usize % entry.frames, height as usize % entry.views),
            (0, 0),
            "{picture}"
        );
        if unclaimed.remove(&glow) {
            assert_eq!(decode(&read(&glow)).0, (width, height), "{glow}");
        }
    }
    assert_eq!(Vec::from_iter(unclaimed), ["font-extended.txt", "index.toml"]);
    assert_eq!(read("font-extended.txt"), String::from_iter(font::extended_letters()).as_bytes());
}

#[test]
fn a_sample_of_the_files_is_reproduced_exactly() {
    for name in ["sandstone", "wisp", "lantern", "font", "font-extended"] {
        for (file_name, png) in output::files(catalog::find(name).unwrap()).unwrap() {
            assert!(decode(&png) == decode(&read(&file_name)), "{file_name} is out of date");
        }
    }
}

#[test]
fn posed_figures_are_not_cut_off_at_the_top_or_sides() {
    let posed = |entry: &&Entry| entry.frames > 1 && entry.fps.is_none() && entry.group != "fonts";
    for entry in CATALOG.iter().filter(posed) {
        let ((width, height), samples) = decode(&read(&format!("{}.png", entry.name)));
        let (width, height) = (width as usize, height as usize);
        let cell_width = width / entry.frames;
        let cell_height = height / entry.views;
        for (index, alpha) in samples.iter().skip(3).step_by(4).enumerate() {
            let (x, y) = (index % width, index / width);
            let on_edge = y % cell_height == 0 || [0, cell_width - 1].contains(&(x % cell_width));
            assert!(!on_edge || *alpha == 0, "{} is cut off at {x}, {y}", entry.name);
        }
    }
}

#[test]
fn skies_have_one_colour_along_the_top_and_one_along_the_bottom() {
    for name in ["sky.jpg", "sky-day.jpg"] {
        let ((width, _), samples) = decode(&read(name));
        let mut rows = samples.chunks(3 * width as usize);
        for row in [rows.next(), rows.next_back()] {
            assert_eq!(BTreeSet::from_iter(row.unwrap().chunks(3)).len(), 1, "{name}");
        }
    }
}

#[test]
fn an_unknown_name_is_refused_before_anything_is_written() {
    let folder = art_folder().join("never-made");
    let error = generate(&["stone".into(), "stome".into()], &folder).unwrap_err();
    assert!(error.to_string().contains("`stome`"));
    assert!(!folder.exists());
}

#[test]
fn the_folder_leaves_the_page_room_for_its_code() {
    let files = fs::read_dir(art_folder()).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 1_600_000, "{bytes} bytes");
}
