"""Draws thousands of first-person views at once, with the same bytes on every machine.

`load`, `parse` and `from_array` make a `Level`, and a `Batch` draws levels from many poses.
Importing the package also registers Gymnasium environments, such as `gridcast/Maze-v0`.
"""

from gridcast import _native, _tasks
from gridcast._batch import Batch
from gridcast._env import Env
from gridcast._level import Level, LevelWarning, builtin_levels, from_array, load, parse
from gridcast._native import DeviceError, LevelError
from gridcast._vector_env import VectorEnv
from gridcast._views import Kind, Views

__all__ = [
    "Batch",
    "DeviceError",
    "Env",
    "Kind",
    "Level",
    "LevelError",
    "LevelWarning",
    "VectorEnv",
    "Views",
    "builtin_levels",
    "from_array",
    "load",
    "parse",
]
__version__ = _native.VERSION

_tasks.register()
