"""Levels, from files, texts and arrays."""

import operator
import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridcast import _native

StrPath = str | os.PathLike[str]


class LevelWarning(UserWarning):
    """Something in a level looked wrong, but did not stop it from being read."""


class Level:
    """A map with its textures, sprites and lights. It never changes.

    Make one with `load`, `parse` or `from_array`. A pickle of it holds the text or the array, or
    the absolute path of the file, and reads that again.
    """

    def __init__(self, reader: str, *arguments: object) -> None:
        self._recipe = (reader, *arguments)
        self._native: _native.Level = getattr(_native.Level, reader)(*arguments)

    @property
    def name(self) -> str:
        """Its title, or else the name of its file."""
        return self._native.name

    @property
    def size(self) -> tuple[int, int]:
        """Its cells across and down."""
        return self._native.size

    @property
    def start(self) -> tuple[float, float, float]:
        """The pose at which a player starts: x, y and an angle in degrees."""
        return self._native.start

    @property
    def is_open(self) -> NDArray[np.bool_]:
        """Whether each cell is free of walls, doors and panes. It is indexed `[y, x]`."""
        return self._native.open_cells().reshape(self.size[::-1])

    @property
    def doors(self) -> list[tuple[int, int]]:
        """The x and y of each door's cell, row by row from the north."""
        return self._native.doors()

    def __reduce__(self) -> tuple[Any, ...]:
        return Level, self._recipe

    def __deepcopy__(self, memo: object) -> "Level":
        return self

    def __repr__(self) -> str:
        return f"<gridcast.Level {self.name!r}, {self.size[0]}x{self.size[1]}>"


def builtin_levels() -> list[str]:
    """Returns the paths of the built-in levels, such as `builtin:showcase`."""
    return [f"builtin:{name}" for name in _native.Level.builtin_names()]


def load(
    path: StrPath,
    *,
    map: int | None = None,
    palette: StrPath | None = None,
    open: str | None = None,
    start: str | None = None,
) -> Level:
    """Reads a level in any of gridcast's formats, a game's folder or zip, or `builtin:NAME`.

    The options are those of the command line: `map` chooses among several in one file, `palette`
    is for Wolfenstein 3D's files, and `open` and `start` name the symbols of a grid.
    """
    name = os.fsdecode(path)
    if not name.startswith("builtin:"):
        name = os.path.abspath(name)
    palette_path = None if palette is None else os.path.abspath(palette)
    return _warn_of_faults(Level("load", name, (_map_number(map), palette_path, open, start)))


def parse(
    text: str, *, map: int | None = None, open: str | None = None, start: str | None = None
) -> Level:
    """Reads a level from a text, such as a grid of `#` and `.`, or gridcast's own TOML."""
    return _warn_of_faults(Level("parse", text, (_map_number(map), None, open, start)))


def from_array(cells: ArrayLike) -> Level:
    """Makes a level of a 2D array, indexed `[y, x]`: 0 is open, and any other number is a wall.

    Each number has a texture of its own.
    """
    grid = np.asarray(cells)
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise ValueError(f"a map is a 2D array of numbers, not {grid.dtype} of shape {grid.shape}")
    with np.errstate(invalid="ignore"):
        numbers = grid.astype(np.uint32)
    for y, x in np.argwhere(numbers != grid)[:1]:
        raise ValueError(
            f"cell [{y}, {x}] is {grid[y, x]}; it must be a whole number from 0 to {2**32 - 1}"
        )
    return Level("from_numbers", grid.shape[1], numbers.ravel())


def _map_number(number: int | None) -> int | None:
    if number is not None and operator.index(number) < 0:
        raise ValueError(f"map is {number}; maps are counted from 0")
    return number


def _warn_of_faults(level: Level) -> Level:
    for message in level._native.warnings:
        warnings.warn(message, LevelWarning, stacklevel=3)
    return level
