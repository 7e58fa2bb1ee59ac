//! Spear of Destiny, in files that are made up here.

use super::*;
use crate::game::start::StartParameters;
use crate::game::{Input, Outcome};
use crate::world::sound::Cue;

const START: u16 = 20;
/// The number of sprites and of sounds in the game's VSWAP.
const SPRITES: u16 = 421;
const SOUNDS: u16 = 40;

/// A grey palette and a VSWAP in which each sprite's one texel and each sound's one sample tell its
/// number.
fn art() -> Memory {
    let bytes = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let walls = (0..8).map(|_| vec![0; 4096]);
    let sprites = (0..SPRITES).map(|number| bytes(&[0, 0, 8, number, 2, 6, 0, 0]));
    let sounds = (0..SOUNDS).map(|number| vec![128 + number as u8]);
    let list = bytes(&Vec::from_iter((0..SOUNDS).flat_map(|number| [number, 1])));
    let chunks = Vec::from_iter(walls.chain(sprites).chain(sounds).chain([list]));
    let mut vswap = bytes(&[chunks.len() as u16, 8, 8 + SPRITES]);
    let mut offset = 6 + 6 * chunks.len() as u32;
    for chunk in &chunks {
        vswap.extend(offset.to_le_bytes());
        offset += chunk.len() as u32;
    }
    vswap.extend(bytes(&Vec::from_iter(chunks.iter().map(|chunk| chunk.len() as u16))));
    let greys = Vec::from_iter((0..=255).flat_map(|grey| [grey; 3]));
    Memory::default().with("VSWAP.SOD", [vswap, chunks.concat()].concat()).with("a.pal", greys)
}

/// The 21 floors, with the spear on the 18th.
fn floors() -> [&'static [u16]; 21] {
    std::array::from_fn(|map| if map == 17 { &[START, 0, codes::SPEAR][..] } else { &[START] })
}

fn greys(level: &Level, texture: crate::world::TextureId) -> Vec<u16> {
    level.atlas[texture].pictures().map(|picture| picture[0].rgba()[0].into()).collect()
}

#[test]
fn the_floors_have_their_own_order_ceilings_and_sounds() {
    for (map, next, secret, ceiling, exit) in [
        (0, Some(1), None, 0x6f, 22.0),
        (3, Some(4), Some(18), 0xde, 22.0),
        (8, Some(9), None, 0xae, 22.0),
        (11, Some(12), Some(19), 0xde, 22.0),
        (17, Some(20), None, 0xdc, 39.0),
        (18, Some(4), None, 0x2e, 22.0),
        (19, Some(12), None, 0x1d, 22.0),
        (20, None, None, 0xdc, 22.0),
    ] {
        let level = row(art(), "SOD", &floors(), map);
        let gameplay = &level.gameplay;
        let links = [&gameplay.next, &gameplay.secret].map(|it| it.as_ref()?.map);
        assert_eq!(links, [next, secret], "map {map}");
        assert_eq!(greys(&level, level.tile(IVec2::ZERO).unwrap().ceiling.unwrap()), [ceiling]);
        let number = |cue| 128.0 * gameplay.sounds[gameplay.sounds.find(cue).unwrap()].samples[0];
        let cues = ["guard-attack", "hurt", "dog-attack", "iron-champion-death", "exit"];
        assert_eq!(cues.map(number), [17.0, 12.0, 21.0, 32.0, exit]);
        let is_cue = |name| Cue::all(&gameplay.tables).any(|it| it.name(&gameplay.tables) == name);
        assert!(gameplay.sounds.names().all(|name| is_cue(Some(name.into()))));
    }
}

#[test]
fn each_boss_has_its_pictures_and_leads_on_when_it_dies() {
    for (code, name, first_step, corpse, drop, is_final) in [
        (125, "champion", 326, 333, Some("gold-key"), false),
        (143, "iron-champion", 337, 348, Some("gold-key"), false),
        (142, "arch-mutant", 349, 361, Some("gold-key"), false),
        (161, "death-knight", 362, 376, Some("gold-key"), false),
        (106, "dread-spectre", 377, 384, None, false),
        (107, "fallen-angel", 385, 400, None, true),
    ] {
        let level = row(art(), "SOD", &[&[START, 0, code]], 0);
        let (tables, id) = (&level.gameplay.tables, level.enemies().next().unwrap().kind);
        let dropped = tables.enemies[id].drops.map(|it| tables.pickups.name(it));
        assert_eq!((tables.enemies.name(id), dropped), (name, drop));
        assert_eq!((tables.enemies[id].is_final, level.sprites[0].angle_deg), (is_final, 180.0));
        let pose = |pose| greys(&level, level.gameplay.art[&format!("{name}-{pose}")]);
        assert_eq!([pose("walk")[0], pose("die").pop().unwrap()], [first_step % 256, corpse % 256]);
    }
}

#[test]
fn taking_the_spear_ends_its_floor_and_the_last_floor_gives_the_gold_key() {
    let files = wolf_rows("SOD", &floors()).into_iter();
    let files = files.fold(Memory::default(), |files, (path, bytes)| files.with(path, bytes));
    let mut parameters = StartParameters::new("MAPTEMP.SOD");
    parameters.level.map = Some(17);
    let (mut game, _) = parameters.begin(&files).unwrap();
    (0..70).for_each(|_| game.tick(&Input::default().with_forward(127)));
    assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: false }));

    let level = row(Memory::default(), "SOD", &floors(), 20);
    let key = EntityKind::named(&level.gameplay.tables, "gold-key");
    assert_eq!((level.sprites[0].entity, level.sprites[0].position), (key, level.start.position));
}
