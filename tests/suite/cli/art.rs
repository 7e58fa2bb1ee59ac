//! The contact sheet of the built-in art.

use gridcast::formats::builtin_texture;
use image::RgbaImage;
use libtest_mimic::Trial;

use super::TestDir;

pub fn trials() -> Vec<Trial> {
    trials![the_contact_sheet_shows_and_labels_the_art, the_contact_sheet_is_only_written_as_png]
}

/// The first corner at which `fits` holds for every pixel of a rectangle of this size.
fn find(
    sheet: &RgbaImage,
    (width, height): (u32, u32),
    fits: impl Fn(u32, u32, [u8; 4]) -> bool,
) -> Option<(u32, u32)> {
    let points = |width, height| (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)));
    points(sheet.width() - width, sheet.height() - height).find(|&(left, top)| {
        points(width, height).all(|(x, y)| fits(x, y, sheet[(left + x, top + y)].0))
    })
}

/// Where a line is written, in any colour on the sheet's ground.
fn find_text(sheet: &RgbaImage, text: &str) -> Option<(u32, u32)> {
    let font = builtin_texture("font").unwrap();
    let glyphs: Vec<_> = font.pictures().collect();
    let (width, ground) = (font.width(), sheet[(0, 0)].0);
    find(sheet, (text.len() as u32 * width, font.height()), |x, y, pixel| {
        let glyph = glyphs[usize::from(text.as_bytes()[(x / width) as usize] - b' ')];
        (glyph[(y * width + x % width) as usize].rgba()[3] > 0) == (pixel != ground)
    })
}

fn the_contact_sheet_shows_and_labels_the_art() {
    let dir = TestDir::without_drivers();
    dir.run("art -o art.png", 0);
    let sheet = image::open(dir.path("art.png")).unwrap().into_rgba8();

    let wall = builtin_texture("brick").unwrap();
    let texels = wall.pictures().next().unwrap();
    let is_wall = |x, y, pixel| texels[(y * wall.width() + x) as usize].rgba() == pixel;
    let (left, top) = find(&sheet, (wall.width(), wall.height()), is_wall).unwrap();
    let under_wall = (left, top + wall.height() + 1);
    assert_eq!(find_text(&sheet, "brick"), Some(under_wall));

    // The enemies come after the walls, and the hound is the first of them with several views.
    let (left, top) = find_text(&sheet, "hound-walk").unwrap();
    assert!(top > under_wall.1);
    assert_eq!(find_text(&sheet, "4 frames x 8 views"), Some((left, top + 11)));
    let [checker, neighbour] = [0, 8].map(|x| sheet[(left + x, top - 129)]);
    assert!(checker != neighbour && checker == sheet[(left + 16, top - 129)]);
}

fn the_contact_sheet_is_only_written_as_png() {
    let dir = TestDir::without_drivers();
    dir.assert_fails("art -o cellar.txt", 2, "end the name in .png");
}
