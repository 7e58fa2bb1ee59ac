"""The arrays that pictures are drawn into, and the meaning of their ids."""

import enum
import math
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Plane = Literal["rgb", "depth", "ids"]
Filter = Literal["nearest", "mip", "smooth"]
Backend = Literal["cpu", "gpu", "auto", "reference"]
Arrays = tuple[NDArray[np.uint8] | None, NDArray[np.float32] | None, NDArray[np.uint32] | None]

# The type of each plane, and the shape of one of its pixels.
PLANES: dict[Plane, tuple[type[np.number[Any]], tuple[int, ...]]] = {
    "rgb": (np.uint8, (3,)),
    "depth": (np.float32, ()),
    "ids": (np.uint32, ()),
}
# Below this many pixels, the C library keeps freed memory by itself.
_LARGE_PIXELS = 1 << 20


class Kind(enum.IntEnum):
    """What a pixel shows. It is the top byte of the pixel's id."""

    NOTHING = 0
    WEST_FACE = 1
    EAST_FACE = 2
    NORTH_FACE = 3
    SOUTH_FACE = 4
    FLOOR = 5
    CEILING = 6
    SPRITE = 7


class Views:
    """The pictures of a batch, as up to three planes.

    Make one of your own arrays and give it to `Batch.render` as `out`, to have those filled.
    """

    def __init__(
        self,
        *,
        rgb: NDArray[np.uint8] | None = None,
        depth: NDArray[np.float32] | None = None,
        ids: NDArray[np.uint32] | None = None,
    ) -> None:
        self._planes: dict[Plane, NDArray[Any] | None] = {"rgb": rgb, "depth": depth, "ids": ids}

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """The colours, `[N, H, W, 3]`."""
        return self._plane("rgb")

    @property
    def depth(self) -> NDArray[np.float32]:
        """The cells to each pixel along the direction of view, `[N, H, W]`. The sky is infinite."""
        return self._plane("depth")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Which surface each pixel shows, `[N, H, W]`. `kinds`, `cells` and `sprites` decode it."""
        return self._plane("ids")

    def kinds(self) -> NDArray[np.uint8]:
        """Returns the `Kind` of each pixel, `[N, H, W]`."""
        return (self.ids >> 24).astype(np.uint8)

    def cells(self) -> NDArray[np.int32]:
        """Returns the x and y of each pixel's cell, `[N, H, W, 2]`, or -1 where it shows none."""
        cells = np.stack([self.ids & 0xFFF, self.ids >> 12 & 0xFFF], axis=-1).astype(np.int32)
        cells[np.isin(self.kinds(), [Kind.NOTHING, Kind.SPRITE])] = -1
        return cells

    def sprites(self) -> NDArray[np.int32]:
        """Returns the index of each pixel's sprite, `[N, H, W]`, or -1 where it shows none."""
        return np.where(self.kinds() == Kind.SPRITE, (self.ids & 0xFFFFFF).astype(np.int32), -1)

    def _plane(self, name: Plane) -> NDArray[Any]:
        plane = self._planes[name]
        if plane is None:
            raise AttributeError(f"these views have no {name}, since it was not asked for")
        return plane

    def _arrays(self, shape: tuple[int, ...]) -> Arrays:
        """Returns the planes, after checking that pictures of a shape can be drawn into them."""
        for name, plane in self._planes.items():
            dtype, pixel = PLANES[name]
            if plane is None:
                continue
            if not isinstance(plane, np.ndarray) or plane.dtype != dtype:
                found = plane.dtype if isinstance(plane, np.ndarray) else type(plane).__name__
                raise TypeError(f"{name} must be a NumPy array of {np.dtype(dtype)}, not {found}")
            if plane.shape != shape + pixel:
                raise ValueError(f"{name} has the shape {plane.shape}; it needs {shape + pixel}")
            if not plane.flags.carray:
                raise ValueError(f"{name} must be writeable, aligned and contiguous in C's order")
        return self._planes["rgb"], self._planes["depth"], self._planes["ids"]


def check_planes(planes: Plane | Iterable[Plane]) -> tuple[Plane, ...]:
    """Returns the names of some planes in their usual order, and refuses any other name."""
    names = [planes] if isinstance(planes, str) else list(planes)
    if not names or not set(names) <= set(PLANES):
        raise ValueError(f"planes is {planes!r}; it must name one or more of {list(PLANES)}")
    return tuple(name for name in PLANES if name in names)


class Allocator:
    """Makes the arrays for pictures of one shape, and uses the memory of large ones again.

    The system clears all memory that it hands out, which takes a fifth of the time of drawing.
    """

    def __init__(self, planes: tuple[Plane, ...], shape: tuple[int, ...]) -> None:
        self.planes, self.shape = planes, shape
        self._makers: dict[str, Callable[[], NDArray[Any]]] = {}
        for name in planes:
            dtype, pixel = PLANES[name]
            if math.prod(shape) < _LARGE_PIXELS:
                self._makers[name] = partial(np.empty, shape + pixel, dtype)
            else:
                self._makers[name] = partial(_recycled, deque(maxlen=1), shape + pixel, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Allocator, (self.planes, self.shape)

    def allocate(self) -> dict[str, NDArray[Any]]:
        """Returns an array for each plane that nothing else refers to."""
        return {name: make() for name, make in self._makers.items()}


def _recycled(
    spare: deque[NDArray[Any]], shape: tuple[int, ...], dtype: type[np.number[Any]]
) -> NDArray[Any]:
    """Returns an array whose memory comes from `spare` if it can, and goes back there."""
    try:
        memory = spare.pop()
    except IndexError:
        memory = np.empty(math.prod(shape), dtype)
    # Every view of this array keeps it alive, since it is the last array on the way to the memory.
    lent = np.frombuffer(memory.data, dtype)
    weakref.finalize(lent, spare.append, memory)
    return lent.reshape(shape)


def check_size(size: Iterable[int]) -> tuple[int, int]:
    """Returns a width and a height."""
    try:
        width, height = size
    except (TypeError, ValueError):
        raise ValueError(f"size is {size!r}; it must be (width, height), in pixels") from None
    return width, height
