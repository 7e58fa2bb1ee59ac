//! The object codes of enemies, with the way that each faces and the numbers of its sprites.

use std::ops::Range;

use crate::formats::Edition;
use crate::formats::game::builtin_tables;
use crate::world::Difficulty;
use crate::world::gameplay::Enemy;

const EAST_DEG: f64 = 0.0;
const SOUTH_DEG: f64 = 90.0;
const WEST_DEG: f64 = 180.0;
const NORTH_DEG: f64 = 270.0;

/// What an object code says of an enemy.
pub struct Placed {
    pub enemy: Enemy,
    /// It is `None` for one that the game lets look all around.
    pub angle_deg: Option<f64>,
    pub sprites: EnemySprites,
}

/// The sprite numbers of an enemy's animations, without Spear of Destiny's extra static objects.
pub struct EnemySprites {
    /// Whether its standing and walking frames have eight views each.
    pub turns: bool,
    /// The frames of each pose: stand, walk, attack, pain and die.
    pub poses: [Vec<usize>; 5],
}

/// The first object code of each kind of enemy, at each of three difficulties. Eight codes start
/// there: four stand facing east, north, west and south, and four patrol in those directions.
const ENEMY_CODES: [(&str, [u16; 3]); 5] = [
    ("guard", [108, 144, 180]),
    ("officer", [116, 152, 188]),
    ("trooper", [126, 162, 198]),
    ("dog", [134, 170, 206]),
    ("mutant", [216, 234, 252]),
];

/// The enemy that an object code stands for. `is_spear` selects Spear of Destiny's bosses.
pub fn enemy(code: u16, is_spear: bool, edition: Edition) -> Option<Placed> {
    for (name, firsts) in ENEMY_CODES {
        let difficulties = [Difficulty::Gentle, Difficulty::Normal, Difficulty::Hard];
        for (first, difficulty) in firsts.into_iter().zip(difficulties) {
            if let Some(place @ ..8) = code.checked_sub(first) {
                let angle_deg = [EAST_DEG, NORTH_DEG, WEST_DEG, SOUTH_DEG][usize::from(place % 4)];
                return Some(Placed {
                    enemy: Enemy { difficulty, patrols: place >= 4, ..enemy_named(name)? },
                    angle_deg: Some(angle_deg),
                    sprites: enemy_sprites(name),
                });
            }
        }
    }
    let ((name, walk, attack, die), angle_deg) = match edition {
        Edition::First => (boss(code)?.0, Some(SOUTH_DEG)),
        Edition::Latest if is_spear => (spear_boss(code)?, None),
        Edition::Latest => boss(code).map(|(boss, angle_deg)| (boss, Some(angle_deg)))?,
    };
    // A boss has no pose for standing or for pain, and its pictures all show its front.
    let poses = [vec![], walk.collect(), attack.collect(), vec![die[0]], die.to_vec()];
    let enemy = Enemy { ambush: true, ..enemy_named(name)? };
    Some(Placed { enemy, angle_deg, sprites: EnemySprites { turns: false, poses } })
}

fn enemy_named(name: &str) -> Option<Enemy> {
    builtin_tables().enemies.find(name).map(Enemy::of)
}

/// The sprites of a kind of enemy in [`ENEMY_CODES`].
fn enemy_sprites(name: &str) -> EnemySprites {
    // A soldier's sprites start with eight views of it standing, then eight of each of four walking
    // frames, and then its pain.
    let soldier = |stand: usize, die: &[usize], attack: Range<usize>| {
        let walk = (1..5).map(|frame| stand + 8 * frame).collect();
        [vec![stand], walk, attack.collect(), vec![stand + 40], die.to_vec()]
    };
    let poses = match name {
        "guard" => soldier(50, &[91, 92, 93, 95], 96..99),
        "trooper" => soldier(138, &[179, 180, 181, 183], 184..187),
        "mutant" => soldier(187, &[228, 229, 230, 232, 233], 234..238),
        "officer" => soldier(238, &[279, 280, 281, 283, 284], 285..288),
        // The dog has no standing pose.
        _ => {
            [vec![], vec![99, 107, 115, 123], (135..138).collect(), vec![131], (131..135).collect()]
        }
    };
    EnemySprites { turns: true, poses }
}

/// The name of a boss or a ghost in gridcast, and its sprites for walking, attacking and dying.
type Boss = (&'static str, Range<usize>, Range<usize>, &'static [usize]);

/// A boss or a ghost of Wolfenstein 3D, and the way that it faces.
fn boss(code: u16) -> Option<(Boss, f64)> {
    Some(match code {
        214 => (("champion", 296..300, 300..303, &[304, 305, 306, 303]), SOUTH_DEG),
        197 => (("champion", 385..389, 389..392, &[393, 394, 395, 392]), NORTH_DEG),
        196 => (("warlord", 307..311, 311..313, &[313, 314, 315, 316]), SOUTH_DEG),
        178 => (("warlord", 334..338, 338..341, &[342, 343, 344, 341]), SOUTH_DEG),
        215 => (("warlord", 360..364, 364..366, &[366, 367, 368, 369]), NORTH_DEG),
        179 => (("warlord", 396..400, 400..404, &[404, 405, 406, 407]), SOUTH_DEG),
        160 => (("phantom", 321..325, 325..326, &[328, 329, 330, 331, 332, 333]), NORTH_DEG),
        224..=227 => (("ghost", 288..290, 288..290, &[288]), EAST_DEG),
        _ => return None,
    })
}

/// A boss or a spectre of Spear of Destiny.
fn spear_boss(code: u16) -> Option<Boss> {
    Some(match code {
        125 => ("champion", 322..326, 326..329, &[330, 331, 332, 329]),
        143 => ("iron-champion", 333..337, 337..341, &[341, 342, 343, 344]),
        142 => ("arch-mutant", 345..349, 349..353, &[353, 354, 355, 356, 357]),
        161 => ("death-knight", 358..362, 362..366, &[366, 367, 368, 369, 370, 371, 372]),
        106 => ("dread-spectre", 373..377, 373..377, &[377, 378, 379, 380]),
        107 => ("fallen-angel", 381..385, 385..387, &[389, 390, 391, 392, 393, 394, 395, 396]),
        _ => return None,
    })
}
