//! The tasks, played by an agent that knows the map, and the states of environments.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::*;
use crate::formats::Options;
use crate::render::{Planes, Settings};
use crate::world::{Difficulty, Face, Shape};

const SIDE: usize = 24;

fn environments(task: impl Task + 'static, count: i64, threads: i64) -> Environments {
    let settings = Settings::new(format!("{SIDE}x{SIDE}").parse().unwrap());
    let device = Device::open("cpu", Some(threads), None).unwrap();
    let max_steps = task.spec().usual_steps.into();
    Environments::new(Arc::new(task), count, 5, max_steps, settings, device).unwrap()
}

fn pictures(environments: &mut Environments) -> Vec<u8> {
    let mut rgb = vec![0; 3 * SIDE * SIDE * environments.cameras().count()];
    environments.observe(Planes::default().with_rgb(&mut rgb)).unwrap();
    rgb
}

fn cell_in(episode: &dyn Episode, first_counter: usize) -> IVec2 {
    IVec2::new(episode.counter(first_counter) as i32, episode.counter(first_counter + 1) as i32)
}

/// The action that leads along the shortest way to a cell. Doors count as open.
fn action_towards(episode: &dyn Episode, goal: IVec2) -> u16 {
    let level = episode.scene().level();
    let mut next_cells = HashMap::from([(goal, goal)]);
    let mut queue = VecDeque::from([goal]);
    while let Some(cell) = queue.pop_front() {
        for before in Face::ALL.map(|face| cell + face.inward()) {
            if level.tile(before).unwrap().shape != Shape::Wall && !next_cells.contains_key(&before)
            {
                next_cells.insert(before, cell);
                queue.push_back(before);
            }
        }
    }
    let camera = episode.camera();
    let way = next_cells[&camera.position.as_ivec2()].as_dvec2() + 0.5 - camera.position;
    match DVec2::from_angle(camera.angle_deg.to_radians()).angle_to(way).to_degrees() {
        ..-10.0 => 1,
        10.0.. => 2,
        _ => 0,
    }
}

/// Plays for the task's usual number of steps, or until the end. Returns the sum of the rewards.
fn play(
    task: &dyn Task,
    seed: u64,
    goal: impl Fn(&dyn Episode) -> IVec2,
) -> (f64, Box<dyn Episode>) {
    let mut episode = task.start(seed, None).unwrap();
    let mut sum = 0.0;
    for _ in 0..task.spec().usual_steps {
        let step = episode.step(action_towards(&*episode, goal(&*episode))).unwrap();
        sum += step.reward;
        if step.is_terminated {
            break;
        }
    }
    (sum, episode)
}

#[test]
fn every_maze_is_perfect_and_can_be_solved_in_time() {
    for seed in 0..60 {
        let rooms = 2 + seed as usize % 5;
        let (sum, episode) = play(&MazeTask::new(rooms as i64).unwrap(), seed, |it| cell_in(it, 0));
        assert_eq!(sum, 1.0, "seed {seed}");
        // A tree has one passage fewer than rooms.
        assert_eq!(episode.scene().level().count(|it| it == Shape::Open), 2 * rooms * rooms - 1);
    }
}

#[test]
fn the_door_lets_only_an_agent_with_the_key_through() {
    let mut stopped_by_door = 0;
    for seed in 0..60 {
        let task = KeyDoorTask::new(2 + seed as i64 % 4).unwrap();
        let key_first = |it: &dyn Episode| cell_in(it, if it.counter(4) == 0 { 2 } else { 0 });
        assert_eq!(play(&task, seed, key_first).0, 1.0, "seed {seed}");
        let (sum, episode) = play(&task, seed, |it| cell_in(it, 0));
        assert_eq!(sum, episode.counter(4) as f64, "seed {seed}");
        stopped_by_door += u32::from(sum == 0.0);
    }
    assert!(stopped_by_door >= 5, "the key lay on the way in all but {stopped_by_door}");
}

#[test]
fn only_the_orb_that_is_asked_for_earns_a_reward() {
    let task = MemoryTask::new(3, 4).unwrap();
    let (sum, episode) = play(&task, 1, |it| cell_in(it, 0));
    assert!(sum >= 10.0 && sum == episode.counter(3) as f64, "{sum}");
    // An agent that keeps to the first orb that was asked for is never asked for that again.
    let first = cell_in(&*task.start(1, None).unwrap(), 0);
    assert_eq!(play(&task, 1, |_| first).0, 1.0);

    let mut environments = environments(task, 1, 1);
    let target = environments.counters().nth(2).unwrap() as usize;
    assert_eq!(pictures(&mut environments)[..3 * SIDE], art::ORB_COLOURS[target].repeat(SIDE));
}

#[test]
fn an_agent_lives_only_as_long_as_it_finds_tonics() {
    let task = HealthTask::new(8, 8).unwrap();
    let mut idle = task.start(2, None).unwrap();
    assert_eq!((1..).find(|_| idle.step(1).unwrap().is_terminated), Some(100));
    let nearest_tonic = |it: &dyn Episode| {
        let places = it.scene().level().sprites.iter().map(|sprite| sprite.position);
        let distance = |place: &DVec2| place.distance(it.camera().position);
        places.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap().as_ivec2()
    };
    let (sum, episode) = play(&task, 2, nearest_tonic);
    assert!(sum > 36.0 && episode.counter(0) > 0, "{sum}");
}

/// A lit corridor with a door, coins and an exit.
fn corridor() -> GameTask {
    let text = r##"version = 2
grid = """
#######
#E.D$.X
#######
"""
legend.D = { door = "#804000" }
legend."$" = { thing = { pickup = "coins" } }
legend.X = { wall = "#00ff00", exit = true }
lights = [{ x = 4.5, y = 1.5, flicker = 0.5 }]
"##;
    let source = LevelSource::parse(text, Options::default()).unwrap();
    GameTask::new(&source, Difficulty::Normal, 4, false).unwrap()
}

/// Walks forward with the use key down.
const PRESS_ON: [i64; 10] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0];

#[test]
fn a_game_pays_for_its_score_and_its_exit() {
    let mut environments = environments(corridor(), 1, 1);
    let mut sum = 0.0;
    for _ in 0..60 {
        environments.step(&PRESS_ON, false).unwrap();
        sum += environments.transitions().next().unwrap().reward;
    }
    let [_, _, score, _, levels_done] = environments.counters().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(score > 0 && levels_done == 1, "{score}, {levels_done}");
    assert!((sum - 1.0 - score as f64 / 1e4).abs() < 1e-12, "{sum}");
    assert!(environments.transitions().all(|it| it.is_terminated));
}

#[test]
fn light_that_is_taken_over_from_the_last_episode_equals_a_new_bake() {
    let mut used = environments(corridor(), 1, 1);
    let first = pictures(&mut used);
    for _ in 0..18 {
        used.step(&PRESS_ON, false).unwrap();
    }
    assert_ne!(pictures(&mut used), first);
    used.reset(&[Some(5)], &[true]).unwrap();
    assert_eq!(pictures(&mut used), first);
}

#[test]
fn a_restored_state_goes_on_as_the_saved_one_does_on_any_threads() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut actions = || Vec::from_iter((0..20).map(|_| rng.i64(0..3)));
    let [mut saved, mut restored] =
        [1, 3].map(|it| environments(HealthTask::new(4, 2).unwrap(), 20, it));
    for _ in 0..100 {
        saved.step(&actions(), true).unwrap();
    }
    assert!(saved.transitions().any(|it| it.is_terminated));
    restored.restore(&saved.save()).unwrap();
    for _ in 0..150 {
        let actions = actions();
        saved.step(&actions, true).unwrap();
        restored.step(&actions, true).unwrap();
        assert!(saved.transitions().eq(restored.transitions()));
    }
    assert_eq!(pictures(&mut saved), pictures(&mut restored));
}

#[test]
fn a_state_that_is_damaged_or_of_another_task_is_refused() {
    let mut small = environments(MazeTask::new(2).unwrap(), 2, 1);
    let state = small.save();
    for index in 0..state.len() {
        let mut damaged = state.clone();
        damaged[index] ^= 4;
        assert!(small.restore(&damaged).is_err() && small.restore(&state[..index]).is_err());
    }
    let error = environments(MazeTask::new(3).unwrap(), 2, 1).restore(&state).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the state is of (Maze, rooms=2, max_steps=200), and this is (Maze, rooms=3, max_steps=450)"
    );
    assert!(environments(MazeTask::new(2).unwrap(), 3, 1).restore(&state).is_err());
    assert_eq!(small.save(), state);
}
