"""The tasks with their own options, and their names in Gymnasium's registry."""

import inspect
from collections.abc import Callable
from typing import Any, Literal

import gymnasium

from gridcast import _native
from gridcast._level import Level, StrPath, load


def _maze(rooms: int = 4) -> _native.Task:
    return _native.Task.maze(rooms)


def _memory(rooms: int = 4, targets: int = 3) -> _native.Task:
    return _native.Task.memory(rooms, targets)


def _key_door(rooms: int = 3) -> _native.Task:
    return _native.Task.key_door(rooms)


def _health(cells: int = 8, tonics: int = 6) -> _native.Task:
    return _native.Task.health(cells, tonics)


def _game(
    level: Level | StrPath = "builtin:gatehouse",
    difficulty: Literal["gentle", "easy", "normal", "hard"] = "normal",
    ticks_per_step: int = 4,
    campaign: bool | None = None,
) -> _native.Task:
    source = (level if isinstance(level, Level) else load(level))._native
    goes_on = source.is_game if campaign is None else campaign
    return _native.Task.game(source, difficulty, ticks_per_step, goes_on)


_TASKS: dict[str, Callable[..., _native.Task]] = {
    "Maze": _maze,
    "Memory": _memory,
    "KeyDoor": _key_door,
    "Health": _health,
    "Game": _game,
}


def create(name: str, options: dict[str, Any]) -> _native.Task:
    """Returns the task of a name, with its own options."""
    if name not in _TASKS:
        raise ValueError(f"task is {name!r}; it must be one of {list(_TASKS)}")
    known = list(inspect.signature(_TASKS[name]).parameters)
    for option in sorted(set(options) - set(known)):
        raise TypeError(f"the task {name} has no option {option!r}; its own are {known}")
    return _TASKS[name](**options)


def register() -> None:
    """Makes each task known to Gymnasium, as `gridcast/NAME-v0`."""
    for name in _TASKS:
        gymnasium.register(
            f"gridcast/{name}-v0",
            entry_point="gridcast:Env",
            vector_entry_point="gridcast:VectorEnv",
            kwargs={"task": name},
        )
