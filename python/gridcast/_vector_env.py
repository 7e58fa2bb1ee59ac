"""Many environments that are stepped and drawn in one native call, as a Gymnasium `VectorEnv`."""

from collections.abc import Sequence
from copy import copy as copy_of
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gridcast._core import (
    RENDER_FPS,
    RENDER_MODES,
    Core,
    Observation,
    check_actions,
    check_render_mode,
    check_seed,
)
from gridcast._views import Arrays

Flags = NDArray[np.bool_]
Info = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """Environments of one of gridcast's tasks. `gymnasium.make_vec` makes them.

    They give what a `SyncVectorEnv` of single ones does, in each of its autoreset modes. With
    `copy=False`, each observation is drawn into the arrays of the one before, which is faster.
    """

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
            "autoreset_mode": self.autoreset_mode,
        }
        self._core = Core(task, num_envs, **options)
        self._kept: tuple[Observation, Arrays] | None = None
        self.copy = copy
        self.num_envs = num_envs
        self.single_action_space = self._core.action_space()
        self.single_observation_space = self._core.observation_space()
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = _batch_of(self.single_observation_space, num_envs)

    @property
    def max_steps(self) -> int:
        """The steps after which an episode is cut off."""
        return self._core.max_steps

    @property
    def device(self) -> str:
        """What draws, as in `cpu: avx2, 2 threads`."""
        return self._core.native.describe_device()

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Starts an episode in each environment, or in those that `options["reset_mask"]` marks.

        One seed is that of the first environment, and the others get the numbers after it.
        """
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + it for it in range(self.num_envs)]
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        self._core.native.reset([check_seed(it) for it in seed], mask.tolist())
        return self._observe(mask)

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """Takes an action in each environment."""
        native = self._core.native
        observation, arrays = self._allocate()
        restarts = self.autoreset_mode is AutoresetMode.NEXT_STEP
        native.step(check_actions(actions, self.action_space.shape or ()), restarts, arrays)
        rewards, terminated, truncated, poses, counters = native.status()
        over = terminated | truncated
        if self.autoreset_mode is not AutoresetMode.SAME_STEP or not over.any():
            return observation, rewards, terminated, truncated, self._info(poses, counters)

        final_observations = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(over).tolist():
            final_observations[index] = _copy_of_one(observation, index)
        final = {
            "final_obs": final_observations,
            "_final_obs": over,
            "final_info": self._info(poses, counters, over),
            "_final_info": over.copy(),
        }
        native.reset([None] * self.num_envs, over.tolist())
        observation, info = self._observe()
        return observation, rewards, terminated, truncated, final | info

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        """Returns the colours of each agent's picture, if there is a render mode."""
        return tuple(self._core.colours()) if self.render_mode else None

    def save(self) -> bytes:
        """Returns the state of all, which `restore` takes in any process and on any backend."""
        return self._core.native.save()

    def restore(self, state: bytes) -> tuple[Observation, Info]:
        """Goes back to a state of the same task, and returns its observations and its info."""
        self._core.native.restore(state)
        return self._observe()

    def __getstate__(self) -> dict[str, Any]:
        # The bounds of the batched space would take as much room as two observations.
        return {**vars(self), "_kept": None, "observation_space": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.observation_space = _batch_of(self.single_observation_space, self.num_envs)

    def _allocate(self) -> tuple[Observation, Arrays]:
        new = self._kept or self._core.allocate()
        self._kept = None if self.copy else new
        return new

    def _observe(self, mask: Flags | None = None) -> tuple[Observation, Info]:
        observation, arrays = self._allocate()
        self._core.native.observe(arrays)
        *_, poses, counters = self._core.native.status()
        return observation, self._info(poses, counters, mask)

    def _info(
        self, poses: NDArray[np.float64], counters: NDArray[np.int64], mask: Flags | None = None
    ) -> Info:
        """Returns the info of the environments that `mask` marks, in Gymnasium's layout."""
        marks = np.ones(self.num_envs, bool) if mask is None else mask
        columns = [*poses.reshape(self.num_envs, -1).T, *counters.reshape(self.num_envs, -1).T]
        info = {}
        for name, values in zip(self._core.native.info_names, columns, strict=True):
            info[name] = values * marks
            info[f"_{name}"] = marks.copy()
        return info


def _copy_of_one(observation: Observation, index: int) -> Observation:
    if isinstance(observation, dict):
        return {name: plane[index].copy() for name, plane in observation.items()}
    return np.array(observation[index])


def _batch_of(space: gymnasium.Space[Any], count: int) -> gymnasium.Space[Any]:
    """Does what `batch_space` does, but without the memory of four observations for the bounds."""
    if isinstance(space, gymnasium.spaces.Dict):
        return gymnasium.spaces.Dict({name: _batch_of(it, count) for name, it in space.items()})
    assert isinstance(space, gymnasium.spaces.Box)
    batched = copy_of(space)
    batched._shape = (count, *space.shape)
    for bounds in ["low", "high", "bounded_below", "bounded_above"]:
        setattr(batched, bounds, np.broadcast_to(getattr(space, bounds), batched.shape))
    return batched
