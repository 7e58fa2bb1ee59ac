"""What a single environment and a vector of them share: the options, the spaces and the state."""

import operator
import secrets
from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridcast import _native, _tasks
from gridcast._views import (
    PLANES,
    Allocator,
    Arrays,
    Backend,
    Filter,
    Plane,
    check_planes,
    check_size,
)

Observation = NDArray[Any] | dict[str, NDArray[Any]]

RENDER_MODES = ["rgb_array"]
# At this rate, a game with four ticks to a step plays at about its real speed.
RENDER_FPS = 18
_HIGHEST = {"rgb": 255, "depth": np.inf, "ids": 2**27 - 1}


class Core:
    """Some native environments of one task, or with no `num_envs` a single one.

    A pickle of it holds its options and its state.
    """

    def __init__(
        self,
        task: str,
        num_envs: int | None,
        *,
        size: tuple[int, int] = (64, 64),
        planes: Plane | Iterable[Plane] = "rgb",
        fov: float | None = 80.0,
        filter: Filter = "mip",
        view_distance: float | None = None,
        backend: Backend = "cpu",
        threads: int | None = None,
        adapter: str | None = None,
        max_steps: int | None = None,
        max_episode_steps: int | None = None,
        **task_options: Any,
    ) -> None:
        self.planes = check_planes(planes)
        self._is_one_plane = isinstance(planes, str)
        width, height = check_size(size)
        self.shape = (height, width)
        self._look = ((width, height), fov, filter, view_distance, backend, threads, adapter)
        self._task = (task, task_options)
        self._count = 1 if num_envs is None else num_envs
        native_task = _tasks.create(task, task_options)
        self.max_steps = native_task.usual_steps if max_steps is None else max_steps
        if max_episode_steps is not None:
            # `gymnasium.make` cuts a single environment off with a wrapper, to the same effect.
            self.max_steps = min(self.max_steps, max_episode_steps)
        self.action_sizes = native_task.action_sizes
        self.native = self._start(native_task)
        observed = self.shape if num_envs is None else (num_envs, *self.shape)
        self._allocator = Allocator(self.planes, observed)

    def _start(self, task: _native.Task) -> _native.Environments:
        picture = _native.Picture(*self._look)
        return _native.Environments(
            task, self._count, secrets.randbits(64), self.max_steps, picture
        )

    def action_space(self) -> spaces.Space[Any]:
        """Returns the space of one environment's actions."""
        sizes = self.action_sizes
        return spaces.Discrete(sizes[0]) if len(sizes) == 1 else spaces.MultiDiscrete(sizes)

    def observation_space(self) -> spaces.Space[Any]:
        """Returns the space of one environment's observations."""
        boxes: dict[str, spaces.Space[Any]] = {}
        for name in self.planes:
            dtype, pixel = PLANES[name]
            boxes[name] = spaces.Box(0, _HIGHEST[name], self.shape + pixel, dtype)
        return boxes[self.planes[0]] if self._is_one_plane else spaces.Dict(boxes)

    def allocate(self) -> tuple[Observation, Arrays]:
        """Returns a new observation, and its arrays as the native module takes them."""
        planes = self._allocator.allocate()
        arrays = planes.get("rgb"), planes.get("depth"), planes.get("ids")
        return planes[self.planes[0]] if self._is_one_plane else planes, arrays

    def colours(self) -> NDArray[np.uint8]:
        """Returns the colours of each environment's picture, whichever planes it observes."""
        rgb = np.empty((self._count, *self.shape, 3), np.uint8)
        self.native.observe((rgb, None, None))
        return rgb

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "native": self.native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.native = self._start(_tasks.create(*self._task))
        self.native.restore(state["native"])


def check_render_mode(render_mode: str | None) -> str | None:
    """Returns a render mode, unless it is one that the environments lack."""
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f"render_mode is {render_mode!r}; it must be None or 'rgb_array'")
    return render_mode


def check_seed(seed: int | None) -> int | None:
    """Returns a seed, unless it does not fit 64 bits."""
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"the seed is {seed}; it must be from 0 to 2**64 - 1")
    return seed


def check_actions(actions: object, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Returns the parts of some actions in one row, unless they are no integers of that shape."""
    parts = np.asarray(actions)
    if parts.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {parts.dtype}")
    if parts.shape != shape:
        raise ValueError(f"the actions have the shape {parts.shape}; they need {shape}")
    return np.require(parts, np.int64, ["C", "A"]).ravel()
