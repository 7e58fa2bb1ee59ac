use glam::{IVec2, UVec2};

use super::*;
use crate::render::{Frame, Size, reference};
use crate::world::{Level, Texel, Texture, Tile};

fn stripes(width: u32, height: u32, red: u8) -> Texture {
    Texture::from_fn(width, height, |x, y| Texel::opaque([red, 30 * x as u8, 9 * y as u8])).unwrap()
}

/// An open field whose floor is the atlas's texture of that index.
fn field(atlas: &Atlas, floor: usize) -> Scene {
    let (floor, _) = atlas.iter().nth(floor).unwrap();
    Scene::new(Level::new(9, 9, atlas.clone(), Tile::open(floor, None)).unwrap()).unwrap()
}

fn plan<'a>(setup: &'a mut Setup, scene: &'a Scene, overlay: Overlay) -> Plan<'a> {
    let settings = Settings::new(Size::new(48, 27).unwrap());
    setup.plan_with(scene, &Camera::new(1.5, 1.5, 40.0), &settings, overlay)
}

fn draw(plan: &Plan) -> Frame {
    let mut frame = Frame::default();
    reference::render(plan, &mut frame);
    frame
}

const NO_OVERLAY: Overlay = Overlay { pictures: &[], atlas: None };

#[test]
fn alternating_scenes_rebuild_nothing_and_like_levels_share_their_texels() {
    let mut atlas = Atlas::default();
    atlas.add(stripes(8, 2, 10)).unwrap();
    atlas.add(stripes(2, 8, 200)).unwrap();
    let scenes = [field(&atlas, 0), field(&atlas, 1), field(&atlas, 0)];
    let mut setup = Setup::default();
    let mut versions = || {
        scenes.each_ref().map(|scene| {
            let used = plan(&mut setup, scene, NO_OVERLAY);
            assert_eq!(draw(&used), draw(&plan(&mut Setup::default(), scene, NO_OVERLAY)));
            [used.texels.version(), used.mips.version(), used.lightmap.version()]
        })
    };
    let first = versions();
    assert_eq!(versions(), first);
    assert_eq!(first[0][0], first[2][0]);
    assert_ne!(first[0][0], first[1][0]);
}

#[test]
fn a_new_texture_leaves_the_packed_ones_alone() {
    let mut atlas = Atlas::default();
    atlas.add(Texture::from_fn(64, 64, |_, _| Texel::opaque([9; 3])).unwrap()).unwrap();
    let mut scene = field(&atlas, 0);
    drop(atlas);
    let mut setup = Setup::default();
    let before = plan(&mut setup, &scene, NO_OVERLAY).texels.version();
    scene.add_texture(stripes(4, 4, 0)).unwrap();
    let changed = plan(&mut setup, &scene, NO_OVERLAY).texels.changed_since(before);
    assert!(changed.len() == 1 && changed[0].start >= 64 * 64, "{changed:?}");
}

#[test]
fn an_overlay_from_its_own_atlas_looks_as_it_would_from_the_levels() {
    let mut atlas = Atlas::default();
    atlas.add(stripes(8, 8, 10)).unwrap();
    let without = field(&atlas, 0);
    let mut with = field(&atlas, 0);
    let quad = |texture| [Picture::new(IVec2::new(5, 3), UVec2::new(20, 10), texture)];
    let mut setup = Setup::default();
    for red in [90, 250] {
        let mut own = Atlas::default();
        let pictures = quad(own.add(stripes(5, 7, red)).unwrap());
        let actual =
            draw(&plan(&mut setup, &without, Overlay { pictures: &pictures, atlas: Some(&own) }));
        assert_ne!(actual, draw(&plan(&mut setup, &without, NO_OVERLAY)));

        let pictures = quad(with.add_texture(stripes(5, 7, red)).unwrap());
        let expected = draw(&plan(&mut setup, &with, Overlay { pictures: &pictures, atlas: None }));
        assert_eq!(actual, expected);
    }
}
