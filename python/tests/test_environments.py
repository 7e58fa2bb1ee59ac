"""The Gymnasium environments."""

import copy
import multiprocessing
import pickle
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import gridcast

FIXTURES = Path(__file__).parent / "fixtures"
CORRIDOR = '''version = 2
grid = """
#######
#E.$.wX
#######
"""
legend."$" = { thing = { pickup = "coins" } }
legend.w = { thing = { enemy = "hound" } }
legend.X = { wall = "#00ff00", exit = true }
'''
# In these, random actions soon end an episode, or else it is soon cut off.
SMALL = {
    "Maze": {"rooms": 2},
    "Memory": {"rooms": 2},
    "KeyDoor": {"rooms": 2},
    "Health": {"cells": 4, "tonics": 1},
    "Game": {"level": gridcast.parse(CORRIDOR), "ticks_per_step": 20},
}
each_task = pytest.mark.parametrize("task", SMALL)


def options_of(task, **others):
    return {"size": (20, 14), "max_steps": 120, **SMALL[task], **others}


def checksum_of_play(envs, steps):
    """Plays with actions that depend on no library's random numbers."""
    checksum = 0
    sizes = getattr(envs.single_action_space, "nvec", 3)
    for step in range(steps):
        noise = np.frombuffer(zlib.crc32(bytes([step])).to_bytes(4, "little"), np.uint8)
        actions = np.resize(noise.astype(int), envs.action_space.shape) % sizes
        pictures, rewards, terminated, *_ = envs.step(actions)
        data = pictures.tobytes() + rewards.astype("<f8").tobytes() + terminated.tobytes()
        checksum = zlib.crc32(data, checksum)
    return checksum


@each_task
def test_each_passes_gymnasiums_checks(task):
    options = {"level": SMALL[task]["level"]} if task == "Game" else {}
    env = gymnasium.make(f"gridcast/{task}-v0", render_mode="rgb_array", **options)
    assert env.observation_space == gymnasium.spaces.Box(0, 255, (64, 64, 3), np.uint8)
    check_env(env.unwrapped)


@each_task
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_class_equals_a_sync_vector_env(task, mode):
    name, count = f"gridcast/{task}-v0", 9
    options = options_of(task, planes=["rgb", "depth"] if task == "Maze" else "rgb")
    native = gymnasium.make_vec(name, count, autoreset_mode=mode, threads=2, **options)
    singles = gymnasium.make_vec(name, count, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, gridcast.VectorEnv)
    assert native.observation_space == singles.observation_space
    assert native.action_space == singles.action_space
    assert data_equivalence(native.reset(seed=3), singles.reset(seed=3), exact=True)
    native.action_space.seed(1)
    terminations = truncations = 0
    for _ in range(260):
        actions = native.action_space.sample()
        result = native.step(actions)
        assert data_equivalence(result, singles.step(actions), exact=True)
        over = result[2] | result[3]
        if mode is AutoresetMode.DISABLED and over.any():
            both = [envs.reset(options={"reset_mask": over}) for envs in [native, singles]]
            assert data_equivalence(*both, exact=True)
        terminations += result[2].sum()
        truncations += result[3].sum()
    assert result[0] in native.observation_space
    assert terminations + truncations >= count
    assert terminations > 0 or task not in ["Maze", "Health", "Game"]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Maze", 818217838),
        ("Memory", 4096968637),
        ("KeyDoor", 1674047360),
        ("Health", 1771130278),
        ("Game", 1479029),
    ],
)
def test_a_seed_gives_these_bytes_on_every_backend(task, expected, backends):
    for backend in backends:
        envs = gridcast.VectorEnv(task, 12, **options_of(task, max_steps=25, **backend))
        envs.reset(seed=7)
        assert checksum_of_play(envs, 60) == expected, backend


@each_task
def test_a_state_is_restored_copied_and_pickled(task):
    env = gymnasium.make(f"gridcast/{task}-v0", **options_of(task))
    env.reset(seed=2)
    env.action_space.seed(2)
    *_, (picture, _, _, _, info) = [env.step(env.action_space.sample()) for _ in range(5)]
    state = env.unwrapped.save()
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    actions = [env.action_space.sample() for _ in range(30)]

    def future_of(twin):
        return [twin.step(action) for action in actions], twin.reset()

    expected = future_of(env)
    assert data_equivalence(env.unwrapped.restore(state), (picture, info), exact=True)
    for twin in twins:
        assert data_equivalence(future_of(twin), expected, exact=True)


def test_environments_go_on_in_another_process():
    envs = gridcast.VectorEnv("KeyDoor", 5, **options_of("KeyDoor"))
    envs.reset(seed=1)
    checksum_of_play(envs, 20)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        elsewhere = pool.submit(checksum_of_play, envs, 200).result()
    assert checksum_of_play(envs, 200) == elsewhere


def test_a_state_of_format_1_still_opens():
    envs = gridcast.VectorEnv("Memory", 2, **options_of("Memory"))
    pictures, info = envs.restore((FIXTURES / "memory-1.state").read_bytes())
    assert (info["found"].tolist(), zlib.crc32(pictures.tobytes())) == ([1, 0], 3477217615)


def test_a_game_goes_on_from_level_to_level(tmp_path):
    for name in ["one", "two"]:
        (tmp_path / f"{name}.toml").write_text(CORRIDOR.replace(".wX", "..X"))
    manifest = 'version = 1\nepisodes = [{ levels = ["one.toml", "two.toml"] }]\n'
    (tmp_path / "game.toml").write_text(manifest)
    for level, levels_done in [(tmp_path, 2), (tmp_path / "one.toml", 1)]:
        env = gridcast.Env("Game", level=level, size=(8, 8))
        env.reset(seed=0)
        steps = [env.step([1, 0, 0, 0, 0, 1, 0, 0, 0, 0]) for _ in range(80)]
        _, _, terminated, _, info = steps[-1]
        assert (terminated, info["levels_done"]) == (True, levels_done)
        assert info["score"] == 100 * levels_done
        assert sum(step[1] for step in steps) == pytest.approx(1.01 * levels_done)


def test_without_copying_each_observation_takes_the_place_of_the_last():
    for copies in [True, False]:
        envs = gridcast.VectorEnv("Maze", 2, copy=copies)
        assert (envs.reset()[0] is not envs.step([1, 2])[0]) == copies


def test_max_episode_steps_cuts_off_as_it_does_a_single_environment():
    envs = gymnasium.make_vec("gridcast/Maze-v0", 2, max_episode_steps=2)
    envs.reset(seed=0)
    assert [envs.step([1, 1])[3].all() for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"task": "Pong"}, ValueError, "one of .*Maze"),
        ({"rooms": 1}, ValueError, "rooms is 1; it must be from 2 to 128"),
        ({"room": 3}, TypeError, r"no option 'room'; its own are \['rooms'\]"),
        ({"num_envs": 0}, ValueError, "num_envs is 0"),
        ({"num_envs": 10**6, "rooms": 128}, ValueError, "num_envs is 1000000"),
        ({"max_steps": 0}, ValueError, "max_steps is 0"),
        ({"render_mode": "human"}, ValueError, "rgb_array"),
        ({"task": "Memory", "rooms": 2, "targets": 4}, ValueError, "from 2 to 3"),
        ({"task": "Game", "level": "nowhere.toml"}, gridcast.LevelError, "nowhere.toml"),
        ({"task": "Game", "level": gridcast.from_array([[1]])}, gridcast.LevelError, "no open"),
        ({"task": "Game", **SMALL["Game"], "difficulty": "mad"}, ValueError, "gentle"),
    ],
)
def test_a_bad_option_says_what_is_wrong(options, error, message):
    with pytest.raises(error, match=message):
        gridcast.VectorEnv(**{"task": "Maze", **options})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda it: it.step([0, 3]), ValueError, r"environment 1 is \[3\]"),
        (lambda it: it.step([-1, 0]), ValueError, r"environment 0 is \[-1\]"),
        (lambda it: it.step([0]), ValueError, r"need \(2,\)"),
        (lambda it: it.step([0.0, 1.0]), TypeError, "integers"),
        (lambda it: it.reset(seed=-1), ValueError, "the seed is -1"),
        (lambda it: it.reset(seed=[1]), ValueError, "seeds is 1; it must be 2"),
        (lambda it: it.reset(options={"reset_mask": [1, 0]}), ValueError, "2 booleans"),
        (lambda it: it.restore(b"junk"), ValueError, "no state"),
        (lambda it: it.restore(it.save()[:-1]), ValueError, "damaged"),
        (lambda it: it.restore(gridcast.VectorEnv("Health", 2).save()), ValueError, "Health"),
    ],
)
def test_a_bad_call_says_what_is_wrong_and_changes_nothing(call, error, message):
    envs = gridcast.VectorEnv("Maze", 2)
    envs.reset(seed=0)
    before = envs.save()
    with pytest.raises(error, match=message):
        call(envs)
    assert envs.save() == before
