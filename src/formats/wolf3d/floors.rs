//! What the games fix for each floor: the colour of its ceiling, and where its lifts lead.

/// The maps in each episode of Wolfenstein 3D.
const FLOORS: usize = 10;
/// The floor of each episode that has the boss and ends it, counted from 0.
const BOSS_FLOOR: usize = 8;
/// The floor of each episode that only the secret lift leads to, counted from 0.
const SECRET_FLOOR: usize = 9;
/// For each episode, the floor that its secret floor leads back to, counted from 0.
const AFTER_SECRET: [usize; 6] = [1, 1, 7, 3, 5, 3];

/// Each map of Spear of Destiny that has a secret lift, and the map that this leads to.
const SPEAR_SECRETS: [(usize, usize); 2] = [(3, 18), (11, 19)];
/// The last map of Spear of Destiny, which taking the spear leads to.
pub const SPEAR_FINALE: usize = 20;

/// The palette index of every map's floor.
pub const FLOOR_COLOUR: usize = 0x19;
/// The palette index of each map's ceiling, by episode and floor.
const CEILING_COLOURS: [[u8; FLOORS]; 6] = [
    [0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0xbf],
    [0x4e, 0x4e, 0x4e, 0x1d, 0x8d, 0x4e, 0x1d, 0x2d, 0x1d, 0x8d],
    [0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x2d, 0xdd, 0x1d, 0x1d, 0x98],
    [0x1d, 0x9d, 0x2d, 0xdd, 0xdd, 0x9d, 0x2d, 0x4d, 0x1d, 0xdd],
    [0x7d, 0x1d, 0x2d, 0x2d, 0xdd, 0xd7, 0x1d, 0x1d, 0x1d, 0x2d],
    [0x1d, 0x1d, 0x1d, 0x1d, 0xdd, 0xdd, 0x7d, 0xdd, 0xdd, 0xdd],
];
const SPEAR_CEILING_COLOURS: [u8; SPEAR_FINALE + 1] = [
    0x6f, 0x4f, 0x1d, 0xde, 0xdf, 0x2e, 0x7f, 0x9e, 0xae, 0x7f, 0x1d, 0xde, 0xdf, 0xde, 0xdf, 0xde,
    0xe1, 0xdc, 0x2e, 0x1d, 0xdc,
];

/// The palette index of a map's ceiling. A map beyond the game's last gets the usual grey.
pub fn ceiling_colour(map: usize, is_spear: bool) -> usize {
    let colours = if is_spear { &SPEAR_CEILING_COLOURS } else { CEILING_COLOURS.as_flattened() };
    colours.get(map).map_or(0x1d, |&index| index.into())
}

/// The maps that the exit and the secret lift of a map of Wolfenstein 3D lead to.
pub fn next_maps(map: usize) -> [Option<usize>; 2] {
    let episode = map / FLOORS;
    let first = episode * FLOORS;
    match map % FLOORS {
        BOSS_FLOOR => [None, None],
        SECRET_FLOOR => [AFTER_SECRET.get(episode).map(|floor| first + floor), None],
        _ => [Some(map + 1), Some(first + SECRET_FLOOR)],
    }
}

/// The same for Spear of Destiny, which is one long episode.
pub fn next_spear_maps(map: usize, has_the_spear: bool) -> [Option<usize>; 2] {
    let secret = SPEAR_SECRETS.iter().find(|(from, _)| *from == map).map(|(_, to)| *to);
    let came_from = SPEAR_SECRETS.iter().find(|(_, to)| *to == map).map(|(from, _)| *from);
    match map {
        SPEAR_FINALE => [None, None],
        _ if has_the_spear => [Some(SPEAR_FINALE), secret],
        _ => [Some(came_from.unwrap_or(map) + 1), secret],
    }
}
