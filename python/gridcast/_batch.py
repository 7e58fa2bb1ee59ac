"""Drawing levels from many poses at once."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridcast import _native
from gridcast._level import Level
from gridcast._views import Allocator, Backend, Filter, Plane, Views, check_planes, check_size

_Number = TypeVar("_Number", np.int64, np.float64)


class Batch:
    """Draws any number of cameras in some levels, as colours, depths and ids.

    `size` is a picture's width and height, and `planes` names what `render` returns. `fov` is the
    horizontal field of view in degrees, and `view_distance` the cells at which rays end. With no
    number of `threads`, there is one for each core. Every backend gives the same bytes.

    Its methods release the GIL, and calls from several threads take turns.
    """

    def __init__(
        self,
        levels: Level | Iterable[Level],
        size: tuple[int, int] = (64, 64),
        *,
        planes: Plane | Iterable[Plane] = ("rgb", "depth", "ids"),
        fov: float | None = None,
        filter: Filter = "mip",
        view_distance: float | None = None,
        backend: Backend = "cpu",
        threads: int | None = None,
        adapter: str | None = None,
    ) -> None:
        self.levels = (levels,) if isinstance(levels, Level) else tuple(levels)
        if not self.levels or not all(isinstance(level, Level) for level in self.levels):
            raise TypeError("a batch needs one or more levels, from load, parse or from_array")
        self.size = check_size(size)
        self.planes = check_planes(planes)
        self._allocator = Allocator(self.planes, (0,))
        picture = _native.Picture(self.size, fov, filter, view_distance, backend, threads, adapter)
        self._native = _native.Batch([level._native for level in self.levels], picture)

    @property
    def device(self) -> str:
        """What draws, as in `cpu: avx2, 2 threads`."""
        return self._native.describe_device()

    def render(
        self, poses: ArrayLike, level: ArrayLike | None = None, *, out: Views | None = None
    ) -> Views:
        """Draws a picture for each pose.

        `poses` is `[N, 3]`: x and y in cells, and an angle in degrees from east towards south. A
        fourth column is a pitch in degrees. A fifth is the eye's height, which is otherwise half a
        cell above the ground. `level` is the index of each pose's level, or one index for all; a
        batch of one level needs none. With `out`, the planes that it has are drawn into it.
        """
        rows = _check_poses(poses)
        shape = (len(rows), self.size[1], self.size[0])
        views = self._allocate(shape) if out is None else out
        if not isinstance(views, Views):
            raise TypeError("out must be a gridcast.Views, as in Views(rgb=array)")
        self._native.render(rows, self._level_indices(level, len(rows)), views._arrays(shape))
        return views

    def scan(
        self, poses: ArrayLike, level: int | None = None, *, rays: int = 360
    ) -> NDArray[np.float32]:
        """Measures the distance to the walls all around each pose, as a lidar does.

        Returns `[N, rays]`. The first ray looks ahead, and the others follow to the right at even
        angles. They pass sprites and see-through walls, and one that hits nothing is infinite.
        """
        rows = _check_poses(poses)
        return self._native.scan(rows, self._level_index(level), rays).reshape(len(rows), rays)

    def set_doors(self, openness: ArrayLike, level: int | None = None) -> None:
        """Slides a level's doors, from shut (0) to open (1).

        `openness` is one number for all, or one for each of `Level.doors`.
        """
        index = self._level_index(level)
        parts = _for_each(np.asarray(openness, np.float64), len(self.levels[index].doors), "door")
        self._native.set_doors(index, parts.tolist())

    def _allocate(self, shape: tuple[int, ...]) -> Views:
        allocator = self._allocator
        if allocator.shape != shape:
            allocator = self._allocator = Allocator(self.planes, shape)
        return Views(**allocator.allocate())

    def _level_index(self, level: int | None) -> int:
        return int(self._level_indices(level, 1)[0])

    def _level_indices(self, level: ArrayLike | None, count: int) -> NDArray[np.int64]:
        if level is None and len(self.levels) > 1:
            raise ValueError(f"the batch has {len(self.levels)} levels, so `level` must say which")
        indices = np.asarray(0 if level is None else level)
        if indices.size and indices.dtype.kind not in "iu":
            raise TypeError(f"level must hold integers, not {indices.dtype}")
        for wrong in indices[(indices < 0) | (indices >= len(self.levels))][:1]:
            raise ValueError(f"there is no level {wrong}; the last is {len(self.levels) - 1}")
        return _for_each(indices.astype(np.int64), count, "pose")


def _check_poses(poses: ArrayLike) -> NDArray[np.float64]:
    rows = np.require(poses, np.float64, "A")
    if rows.ndim != 2 or not 3 <= rows.shape[1] <= 5:
        raise ValueError(
            f"poses has the shape {rows.shape}; it needs a row of x, y and an angle for each "
            "picture, and may add a pitch and a height"
        )
    return rows


def _for_each(values: NDArray[_Number], count: int, owner: str) -> NDArray[_Number]:
    if values.shape not in [(), (count,)]:
        raise ValueError(
            f"an array of shape {values.shape} has neither one number nor one for each {owner}, "
            f"of which there are {count}"
        )
    return np.broadcast_to(values, count)
