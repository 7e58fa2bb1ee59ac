"""Measures steps a second, observations included, side by side with ViZDoom and MiniWorld.

    pip install vizdoom miniworld
    LP_NUM_THREADS=1 xvfb-run python speed.py    # MiniWorld needs a display and OpenGL

Each contender takes random actions, and starts a new episode when one ends. Those of a table take
short turns, and each figure is the median of its turns. Memory is measured on Linux.
"""

import importlib.util
import itertools
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import gridcast

# A contender takes a step in each of its environments, and returns their number.
Contender = Callable[[], int]

TURNS, TURN_SECONDS = 15, 0.25
MAZE = "gridcast/Maze-v0"
rng = np.random.default_rng(0)


def single(name: str, **options: Any) -> Contender:
    env = gymnasium.make(name, **options)
    env.reset(seed=0)
    actions = itertools.cycle(rng.integers(3, size=9973).tolist())

    def step() -> int:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()
        return 1

    return step


def vector(name: str, count: int, **options: Any) -> Contender:
    envs = gymnasium.make_vec(name, num_envs=count, **options)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = itertools.cycle([envs.action_space.sample() for _ in range(97)])

    def step() -> int:
        envs.step(next(actions))
        return count

    return step


def vizdoom_my_way_home() -> Contender:
    """It takes one tic for a step, through its own interface, which is faster than its wrapper."""
    import vizdoom

    game = vizdoom.DoomGame()
    game.load_config(os.path.join(vizdoom.scenarios_path, "my_way_home.cfg"))
    game.set_doom_config_path(os.devnull)
    game.set_window_visible(False)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.init()
    buttons = np.eye(game.get_available_buttons_size())
    actions = itertools.cycle(buttons[rng.integers(3, size=9973)].tolist())

    def step() -> int:
        game.make_action(next(actions))
        if game.is_episode_finished():
            game.new_episode()
        assert game.get_state().screen_buffer.shape == (120, 160, 3)
        return 1

    return step


def race(title: str, contenders: dict[str, Contender]) -> None:
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _, (name, step) in itertools.product(range(TURNS), contenders.items()):
        steps, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
            steps += step()
        rates[name].append(steps / elapsed)
    show(title, rates)


def show(title: str, rates: dict[str, list[float]]) -> None:
    """Prints each rate, and its ratio to the first. That is taken turn by turn, since the speed of
    a shared machine drifts."""
    first = next(iter(rates.values()))
    print(f"\n{title}")
    for name, turns in rates.items():
        rate, ratio = np.median(turns), np.median(np.divide(turns, first))
        print(f"  {name:40}{rate:>10,.0f} steps/s {ratio:>7.2f} times", flush=True)


def against(rival: str, make_rival: Callable[[], Contender], size: tuple[int, int]) -> None:
    contenders = {}
    if importlib.util.find_spec(rival.split()[0].lower()):
        contenders[rival] = make_rival()
    else:
        print(f"\n{rival} is not installed, and is left out.")
    contenders["Maze-v0, one Env"] = single(MAZE, size=size)
    contenders["Maze-v0, a VectorEnv of 64"] = vector(MAZE, 64, size=size, threads=1)
    race(f"{size[0]}x{size[1]}, on one thread", contenders)


def scaling() -> None:
    """Plays the same episodes in vectors of each size, since some views cost more than others."""
    episodes, steps = 10_000, 10
    actions = rng.integers(3, size=(steps, episodes))
    vectors = [gridcast.VectorEnv("Maze", it, threads=1) for it in [100, 1000, episodes]]
    rates: dict[str, list[float]] = {}
    for _, envs in itertools.product(range(TURNS), vectors):
        seconds = 0.0
        for first in range(0, episodes, envs.num_envs):
            envs.reset(seed=first)
            start = time.perf_counter()
            for row in actions[:, first : first + envs.num_envs]:
                envs.step(row)
            seconds += time.perf_counter() - start
        rates.setdefault(f"num_envs={envs.num_envs}", []).append(actions.size / seconds)
    show(f"The first {steps} steps of {episodes:,} episodes at 64x64, on one thread", rates)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def memory() -> None:
    print("\nMemory for each environment of Maze-v0, whose picture takes 12,288 bytes")
    kept = []
    for count in [1, 1000, 10_000]:
        before = resident_bytes()
        envs = gymnasium.make_vec(MAZE, num_envs=count, copy=False)
        envs.reset(seed=0)
        envs.step(np.zeros(count, int))
        kept.append(envs)
        # The first pays for the textures, which all share.
        print(f"  {count:>6,} environments {(resident_bytes() - before) // count:>12,} bytes")


def main() -> None:
    print(f"gridcast {gridcast.__version__}, {gridcast.VectorEnv('Maze').device}")
    if Path("/proc/self/statm").exists():
        memory()
    against("ViZDoom my_way_home", vizdoom_my_way_home, (160, 120))
    against("MiniWorld FourRooms", lambda: single("miniworld:MiniWorld-FourRooms-v0"), (80, 60))
    by_threads = {f"threads={it}": vector(MAZE, 1024, threads=it) for it in [1, 2]}
    race("1,024 environments of Maze-v0 at 64x64", by_threads)
    scaling()
    tasks = [f"gridcast/{it}-v0" for it in ["Maze", "Memory", "KeyDoor", "Health", "Game"]]
    race("16 of each task at 64x64, on one thread", {it: vector(it, 16, threads=1) for it in tasks})


if __name__ == "__main__":
    main()
