"""One environment, as a `gymnasium.Env`."""

from typing import Any

import gymnasium
import numpy as np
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

_Integer = int | np.integer


class Env(gymnasium.Env[Observation, Any]):
    """An environment of one of gridcast's tasks. `gymnasium.make("gridcast/Maze-v0")` makes one.

    The manual lists the options. It can be pickled and copied, with its state.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, task: str, *, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._core = Core(task, None, **{"threads": 1, **options})
        self.action_space = self._core.action_space()
        self.observation_space = self._core.observation_space()

    @property
    def max_steps(self) -> int:
        """The steps after which an episode is cut off."""
        return self._core.max_steps

    @property
    def device(self) -> str:
        """What draws, as in `cpu: avx2, 1 thread`."""
        return self._core.native.describe_device()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. Without a seed, it follows from the last seed that was given."""
        super().reset(seed=check_seed(seed))
        self._core.native.reset([seed], [True])
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action. Once an episode is over, it stays as it is until `reset`."""
        core = self._core
        if isinstance(action, _Integer):
            parts = [int(action)]
        else:
            parts = check_actions(action, self.action_space.shape or ()).tolist()
        observation, arrays = core.allocate()
        return observation, *core.native.step_one(parts, arrays)

    def render(self) -> NDArray[np.uint8] | None:
        """Returns the colours of the agent's picture, if there is a render mode."""
        return self._core.colours()[0] if self.render_mode else None

    def save(self) -> bytes:
        """Returns the state, which `restore` takes in any process and on any backend."""
        return self._core.native.save()

    def restore(self, state: bytes) -> tuple[Observation, dict[str, Any]]:
        """Goes back to a state of the same task, and returns its observation and its info."""
        self._core.native.restore(state)
        return self._observe()

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        core = self._core
        observation, arrays = core.allocate()
        core.native.observe(arrays)
        return observation, core.native.first_info()
