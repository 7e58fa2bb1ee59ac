mod spear;

use glam::IVec2;
use sha2::{Digest, Sha256};

use super::maps::{carmack_expand, rlew_expand};
use super::*;
use crate::formats::testing::{samples, wall_numbers, wolf_game, wolf_rows};
use crate::formats::{Disk, Memory, load};
use crate::world::gameplay::{EntityKind, Special};
use crate::world::rules::Key;
use crate::world::{Axis, Difficulty, Level, Shape};

#[test]
fn copies_may_overlap_and_their_tags_may_be_escaped() {
    let packed = [16, 0, 1, 0, 0, 0xa7, 9, 4, 0xa7, 2, 2, 0xa8, 1, 0];
    assert_eq!(carmack_expand(&packed).unwrap(), [1, 0xa709, 1, 0xa709, 1, 0xa709, 0xa709, 1]);
    for bad in [&packed[..13], &[4, 0, 1, 0xa7, 1], &[4, 0, 1, 0, 9, 0xa7, 1]] {
        assert!(carmack_expand(bad).is_err(), "{bad:?}");
    }
    assert_eq!(rlew_expand(&[8, 5, 77, 3, 6], 77).unwrap(), [5, 6, 6, 6]);
    assert!(rlew_expand(&[8, 77, 60_000, 6], 77).is_err() && rlew_expand(&[8, 5], 77).is_err());
}

fn open(files: &Memory, path: &str) -> Result<Loaded, Error> {
    load(files, path.as_ref(), &Options::default())
}

#[test]
fn a_game_opens_by_its_folder_or_any_of_its_files() {
    for path in ["game", "game/GameMaps.wl1", "game/MAPHEAD.WL1"] {
        let Loaded { level, maps, warnings, .. } = open(&wolf_game(), path).unwrap();
        assert_eq!((maps, warnings), (vec![(0, "Cellar".to_owned())], vec![]));
        assert_eq!(wall_numbers(&level), "1 1 1 1 1 1/1 . 92 . . 21/1 1 1 1 1 1");
        assert_eq!(level.tile(IVec2::new(2, 1)).unwrap().shape, Shape::Door(Axis::X));
        assert_eq!(level.tile(IVec2::new(1, 0)).unwrap().shape, Shape::Pushwall);
        assert_eq!(level.gameplay.special(IVec2::new(2, 1)), Some(Special::Lock(Key::GOLD)));
        let lift = Special::Exit { is_secret: true, axis: Some(Axis::X) };
        assert_eq!(level.gameplay.special(IVec2::new(5, 1)), Some(lift));
        let guard = level.enemies().next().unwrap();
        assert_eq!((guard.difficulty, guard.ambush), (Difficulty::Normal, true));
        assert_eq!((level.sprites[0].angle_deg, level.start.angle_deg), (270.0, 90.0));
    }
}

/// Opens one of the maps of [`wolf_rows`], with any other `files`.
fn row(files: Memory, extension: &str, maps: &[&[u16]], map: usize) -> Level {
    let [(head, offsets), (path, planes)] = wolf_rows(extension, maps);
    let files = files.with(head, offsets).with(&path, planes);
    load(&files, path.as_ref(), &Options::default().with_map(map)).unwrap().level
}

#[test]
fn each_boss_faces_the_way_that_the_game_turns_it() {
    let level = row(Memory::default(), "WL6", &[&[20, 214, 196, 178, 179, 197, 215, 160, 224]], 0);
    let angles = Vec::from_iter(level.sprites.iter().map(|sprite| sprite.angle_deg));
    assert_eq!(angles, [90.0, 90.0, 90.0, 90.0, 270.0, 270.0, 270.0, 0.0]);
}

#[test]
fn walls_have_light_and_dark_sides_and_a_door_a_mirrored_one() {
    let level = open(&wolf_game(), "game").unwrap().level;
    // A texel's index is its chunk plus its column, and the palette is grey.
    let ends = |cell: [i32; 2]| {
        level.tile(cell.into()).unwrap().faces.map(|id| {
            let picture = level.atlas[id].pictures().next().unwrap();
            [picture[0].rgba()[0], picture[63].rgba()[0]]
        })
    };
    assert_eq!(ends([0, 0]), [[1, 64], [1, 64], [0, 63], [0, 63]]);
    assert_eq!(ends([2, 1]), [[49, 112], [112, 49], [44, 107], [44, 107]]);
}

#[test]
fn without_a_palette_the_map_opens_in_built_in_art() {
    let game = wolf_game();
    let copy = |files: Memory, name: &str| files.with(name, game.read(name.as_ref()).unwrap());
    let bare = ["game/GameMaps.wl1", "game/MAPHEAD.WL1", "game/vswap.wl1"];
    let bare = bare.into_iter().fold(Memory::default(), copy);
    let loaded = open(&bare, "game").unwrap();
    assert!(loaded.warnings.len() == 1 && loaded.warnings[0].message().contains("--palette"));

    let greys: Vec<u8> = (0..768).map(|index| if index / 3 == 0x19 { 28 } else { 63 }).collect();
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&greys);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    for (name, bytes) in [("gamepal.bin", &greys), ("game/shot.png", &png)] {
        let level = open(&bare.clone().with(name, &bytes[..]), "game").unwrap().level;
        let floor = &level.atlas[level.tile(IVec2::ONE).unwrap().floor];
        assert_eq!(floor.pictures().next().unwrap()[0].rgba(), [113, 113, 113, 255], "{name}");
    }
    assert_eq!(open(&bare.with("other.bin", [9; 768]), "game").unwrap().warnings.len(), 1);
}

#[test]
fn a_damaged_file_is_named_with_its_fault() {
    let game = wolf_game();
    for (name, edit, cause) in [
        ("game/GameMaps.wl1", (|it| it.truncate(20)) as fn(&mut Vec<u8>), "the header of map 0"),
        ("game/GameMaps.wl1", |it| it[11] = 0x70, "plane 0 of map 0 takes"),
        ("game/GameMaps.wl1", |it| it[27] = 0xff, "cells are not"),
        ("game/MAPHEAD.WL1", |it| it.truncate(1), "the list of maps"),
        ("game/vswap.wl1", |it| it.truncate(9000), "but the file ends"),
        ("game/vswap.wl1", |it| it[6..10].fill(0), "needs wall 0"),
        ("a.pal", |it| it.truncate(99), "colour"),
    ] {
        let mut bytes = game.read(name.as_ref()).unwrap();
        edit(&mut bytes);
        let error = open(&game.clone().with(name, bytes), "game").unwrap_err();
        assert!(error.path().ends_with(name) && error.message().contains(cause), "{error}");
    }
}

/// The start's x, y and angle; walls, doors, gold locks, pushwalls, objects, treasure and turns;
/// enemies at three difficulties; and guards, troopers, dogs and champions.
const COUNTS: [[usize; 17]; 10] = [
    [29, 57, 0, 3057, 22, 0, 5, 121, 23, 18, 11, 20, 37, 32, 0, 5, 0],
    [16, 61, 270, 1552, 47, 1, 4, 344, 62, 52, 40, 58, 82, 56, 16, 10, 0],
    [20, 1, 90, 1616, 42, 1, 10, 260, 66, 26, 32, 53, 73, 66, 3, 4, 0],
    [3, 3, 0, 1785, 39, 1, 7, 234, 40, 14, 22, 49, 93, 73, 9, 11, 0],
    [32, 34, 90, 1740, 45, 9, 5, 300, 73, 24, 47, 73, 109, 78, 15, 16, 0],
    [44, 23, 270, 2433, 27, 1, 4, 185, 41, 77, 22, 43, 70, 51, 10, 9, 0],
    [40, 44, 270, 1610, 44, 2, 2, 210, 18, 29, 28, 45, 68, 61, 7, 0, 0],
    [34, 58, 270, 2490, 31, 1, 13, 225, 18, 22, 21, 37, 59, 48, 9, 2, 0],
    [34, 58, 270, 3497, 3, 1, 2, 57, 1, 0, 1, 1, 1, 0, 0, 0, 1],
    [5, 38, 90, 2000, 23, 2, 15, 221, 120, 7, 22, 48, 81, 51, 24, 6, 0],
];

#[rustfmt::skip]
const PLANE_HASHES: [[&str; 2]; 10] = [
    ["b023059c1cc950f57c07db5ccddd2ebd876ed0f98d83b59f94860eb5ec45fe87", "da5e374088f08904cfa8e25e2ec8c9176d3267ff68ca797caf1a887e87305aab"],
    ["03d9fa16ed311c24e40823278b13c363d97f3c2c0bbfaf9ab86ae51b07dc0957", "f9aa32aa3e4e1668332df24dfe3aab258a1ba7fea7a7f63ccb90a91ea526b93c"],
    ["e86f76f0e995d40bb677933cb1794b32b4058258dd6696f7dad36b4fd917e191", "17f7b1e371111b63db7e9bc4475d6badc097b422214bad9ef900831a50c42712"],
    ["a905d95e72a127072dca05ab9b4ab2bd0433774c73f42ace853ff68ebf5e0855", "a89741ddbd779099b357a9c2d1825d744f042f262250da662f051458b3478bb8"],
    ["29a943503531f31ff5da84377e4517ef2fefc650d71de3da61e83a9f514c2f2d", "ac323b8c767a6eedbab7aca549e233bca75af52ad658a3bec595edb2640f0c63"],
    ["68fd5bdf13660ae8829162c8c96e9edce87a176a05eea3e30c15ba8df550fa6a", "e1ee12ecc985d51679e31cd68e0337e288ff793045da40921ea5513f71d886e4"],
    ["d11b440752e4cf0a8882ec28a3a19895e82f934bf84dc34bc7b8c8c991eeddb8", "c438c09074061142d1a3a0226539a66cb1fb5541d38e736b8527221827ada563"],
    ["a7def0ac211c3ff79e9fdd3f1d9e6f1057bd036500a485010f31cc453366d9e1", "06dd66c33c8b2b5f554d65ac719d1a072dc5d6f21923ce9c1af353b0917a44b6"],
    ["88ed10052b1df13daf507fef61125b9d4f0e47e216697c450c77dd4ebe7f5e4c", "b8833cdede5724f13c9e065048a4ad193362e2788446b03cf34dcd351f71a050"],
    ["06eed7d3cc33e8d8f4d58b58fb30f5de534460a10b6b30d3497e1c9dd3862392", "800a51bb69b0fc458494c2c47073c7af419a3c357a9a28fbf9b4e5f458f65676"],
];

fn sha256(bytes: impl IntoIterator<Item = u8>) -> String {
    Sha256::digest(Vec::from_iter(bytes)).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
#[cfg_attr(not(samples), ignore = "GRIDCAST_SAMPLES names no folder of sample levels")]
fn the_shareware_files_decode_to_the_known_bytes() {
    let file = |name: &str| Bytes::read(&Disk, &samples().join("wolf3d").join(name)).unwrap();
    let maps = Maps::new(&file("MAPHEAD.WL1"), file("GAMEMAPS.WL1"), true).unwrap();
    for (map, expected) in PLANE_HASHES.into_iter().enumerate() {
        let planes = maps.planes(map).unwrap();
        let hash = |plane: Vec<u16>| sha256(plane.into_iter().flat_map(u16::to_le_bytes));
        assert_eq!([planes.walls, planes.objects].map(hash), expected, "map {map}");
    }
    let vswap = Vswap::new(file("VSWAP.WL1")).unwrap();
    for (sprite, expected) in [
        (2, "7ec1556cef020c69ab1a2efa9aae401b31dd18de7c3068e184eb96c05a7069e9"),
        (50, "ae1b6af014bb280621030336205e3a7dac75167755aea9a60c2c1fe70dbf2119"),
        (421, "c120f0f747870b0c5b3e6ed31e035ac4b9c9e5f15755bbe477048cd1c561d683"),
    ] {
        let texels = vswap.sprite(sprite).unwrap().into_iter().map(|it| it.unwrap_or(255));
        assert_eq!(sha256(texels), expected, "sprite {sprite}");
    }
    let opaque = (0..436).flat_map(|sprite| vswap.sprite(sprite)).flatten().flatten().count();
    assert_eq!(opaque, 158_019);
    let sounds = sounds::read(&vswap, false, false).unwrap();
    assert_eq!(
        (sounds.len(), sounds[sounds.find("guard-alert").unwrap()].samples.len()),
        (20, 5996)
    );
}

#[test]
#[cfg_attr(not(samples), ignore = "GRIDCAST_SAMPLES names no folder of sample levels")]
fn the_shareware_maps_have_the_known_counts() {
    for (map, expected) in COUNTS.into_iter().enumerate() {
        let options = Options { map: Some(map), ..Options::default() };
        let Loaded { level, warnings, .. } =
            load(&Disk, &samples().join("wolf3d"), &options).unwrap();
        let gameplay = &level.gameplay;
        let specials =
            |test: fn(&Special) -> bool| gameplay.specials.values().filter(|it| test(it)).count();
        let at = |limit| level.enemies().filter(|it| it.difficulty <= limit).count();
        let named = |name| {
            level.enemies().filter(|it| level.gameplay.tables.enemies.name(it.kind) == name).count()
        };
        let is_treasure = |entity: &&EntityKind| matches!(entity, EntityKind::Pickup(kind) if level.gameplay.tables.pickups[*kind].points > 0);
        let start = level.start;
        let maps = Bytes::read(&Disk, &samples().join("wolf3d/GAMEMAPS.WL1"));
        let head = Bytes::read(&Disk, &samples().join("wolf3d/MAPHEAD.WL1")).unwrap();
        let objects = Maps::new(&head, maps.unwrap(), true).unwrap().planes(map).unwrap().objects;
        let corpses = objects.iter().filter(|&&code| code == 124).count();
        let found = [
            &[start.position.x, start.position.y, start.angle_deg].map(|it| it as usize)[..],
            &[level.count(Shape::is_solid), level.count(|it| matches!(it, Shape::Door(_)))],
            &[
                specials(|it| *it == Special::Lock(Key::GOLD)),
                level.count(|it| it == Shape::Pushwall),
            ],
            &[level.sprites.len() - level.enemies().count() - corpses],
            &[level.sprites.iter().filter_map(|it| it.entity.as_ref()).filter(is_treasure).count()],
            &[specials(|it| matches!(it, Special::Turn(_)))],
            &[Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(at),
            &["guard", "trooper", "dog", "champion"].map(named),
        ];
        assert_eq!((found.concat(), warnings), (expected.to_vec(), vec![]), "map {map}");
        let next = gameplay.next.as_ref().and_then(|it| it.map);
        assert_eq!(next, [Some(1), None, Some(map + 1)][9usize.saturating_sub(map).min(2)]);
    }
}
