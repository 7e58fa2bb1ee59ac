//! Golden pictures, and the pictures that a failure leaves behind.

use std::fs;
use std::path::{Path, PathBuf};

use gridcast::render::Frame;
use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use crate::harness::is_set;

pub fn to_image(frame: &Frame) -> RgbImage {
    RgbImage::from_fn(frame.size().width(), frame.size().height(), |x, y| frame.colour(x, y).into())
}

pub fn open(path: &Path) -> RgbImage {
    image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgb8()
}

/// Keeps a picture for whoever reads the failure, and returns its path.
pub fn keep(name: &str, image: &RgbImage) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("failures");
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join(name.replace(|c: char| !c.is_alphanumeric(), "-") + ".png");
    image.save(&path).unwrap();
    path.display().to_string()
}

/// Compares a frame with `tests/golden/NAME.png`, exactly.
#[track_caller]
pub fn assert_golden(name: &str, frame: &Frame) {
    let path: PathBuf =
        [env!("CARGO_MANIFEST_DIR"), "tests", "golden", &format!("{name}.png")].iter().collect();
    let actual = to_image(frame);
    if is_set("GRIDCAST_BLESS") {
        fs::write(&path, smallest_png(&actual)).unwrap();
    }
    assert!(
        open(&path) == actual,
        "{} differs from {}; if that is meant, run with GRIDCAST_BLESS=1",
        keep(name, &actual),
        path.display()
    );
}

fn smallest_png(image: &RgbImage) -> Vec<u8> {
    let encoded = [FilterType::NoFilter, FilterType::Up, FilterType::Adaptive].map(|filter| {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Best, filter);
        image.write_with_encoder(encoder).unwrap();
        png
    });
    encoded.into_iter().min_by_key(Vec::len).unwrap()
}
