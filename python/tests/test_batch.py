"""Drawing batches."""

import multiprocessing
import sys
import threading

import numpy as np
import pytest

import gridcast
from gridcast import Kind, Views

HALL = gridcast.parse("######\n#....#\n######")
SHED = gridcast.parse(
    '''version = 2
grid = """
######
#Et.D#
######
"""
legend.D = { door = "#804000" }
legend.t = { thing = "#ff0000" }
lights = [{ x = 3.5, y = 1.5 }]
'''
)
POSE = [[1.5, 1.5, 0]]


def test_the_planes_hold_the_geometry():
    views = gridcast.Batch([HALL, SHED], (9, 15), fov=60).render(POSE * 2, [0, 1])
    assert (views.rgb.shape, views.rgb.dtype) == ((2, 15, 9, 3), np.uint8)
    assert (views.depth.dtype, views.ids.dtype) == (np.float32, np.uint32)
    assert views.depth[:, 7, 4].tolist() == [3.5, 1]
    assert views.kinds()[0, [0, 7, 14], 4].tolist() == [Kind.CEILING, Kind.WEST_FACE, Kind.FLOOR]
    assert views.kinds()[0, 7, [0, 8]].tolist() == [Kind.SOUTH_FACE, Kind.NORTH_FACE]
    assert views.cells()[:, 7, 4].tolist() == [[5, 1], [-1, -1]]
    assert views.sprites()[:, 7, 4].tolist() == [-1, 0]


def test_a_pose_may_have_a_pitch_and_a_height():
    batch = gridcast.Batch(HALL, (1, 1))
    level, down = batch.render([[1.5, 1.5, 0, 0, 0.5], [1.5, 1.5, 0, -45, 0.25]]).depth.ravel()
    assert level == 3.5
    assert down == pytest.approx(0.25, abs=0.02)


def test_a_scan_measures_all_around_and_sees_doors_move():
    batch = gridcast.Batch([HALL, SHED])
    assert batch.scan([[2, 1.25, 90]], 0, rays=4).tolist() == [[0.75, 1, 0.25, 3]]
    assert SHED.doors == [(4, 1)]
    assert batch.scan(POSE, 1, rays=1) == 3
    batch.set_doors(1, level=1)
    assert batch.scan(POSE, 1, rays=1) == 3.5


def test_every_backend_and_thread_count_gives_the_same_bytes(backends):
    rng = np.random.default_rng(0)
    poses = rng.uniform([1, 1, 0], [4, 2, 360], (40, 3))
    levels = rng.integers(2, size=40)
    first, *others = [
        gridcast.Batch([HALL, SHED], (50, 33), **it).render(poses, levels) for it in backends
    ]
    for views in others:
        for plane in ["rgb", "depth", "ids"]:
            assert getattr(views, plane).tobytes() == getattr(first, plane).tobytes()


def test_it_draws_into_a_part_of_the_callers_array():
    batch = gridcast.Batch(HALL, (8, 6))
    memory = np.full((3, 1, 6, 8, 3), 7, np.uint8)
    out = Views(rgb=memory[1])
    assert batch.render(POSE, out=out) is out
    assert (memory[1] == batch.render(POSE).rgb).all()
    assert (memory[[0, 2]] == 7).all()
    with pytest.raises(AttributeError, match="no depth"):
        _ = out.depth
    assert batch.render(np.empty((0, 3))).rgb.shape == (0, 6, 8, 3)


def test_memory_is_used_again_only_when_no_view_of_it_is_left():
    batch = gridcast.Batch(HALL, planes="rgb")
    corner = batch.render(POSE * 256).rgb[0, 0, 0]
    colour, address = corner.tolist(), corner.ctypes.data
    turned = [[1.5, 1.5, 90]] * 256
    kept = [batch.render(turned).rgb for _ in range(2)]
    assert corner.tolist() == colour != kept[0][0, 0, 0].tolist()
    del corner
    assert batch.render(turned).rgb.ctypes.data == address


def test_drawing_releases_the_gil():
    batch = gridcast.Batch(HALL, threads=1, planes="rgb")._native
    poses, rgb = np.array(POSE * 2000), np.zeros((2000, 64, 64, 3), np.uint8)
    arguments = (poses, np.zeros(2000, np.int64), (rgb, None, None))
    drawing = threading.Thread(target=batch.render, args=arguments)
    drawing.start()
    # Only a thread that runs during the call can see the first picture drawn and the last not.
    has_seen_half = False
    while drawing.is_alive():
        has_seen_half |= bool(rgb[0, -1].any() and not rgb[-1, -1].any())
    assert has_seen_half


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_goes_on_with_threads_of_its_own():
    batch = gridcast.Batch(SHED, threads=2)
    expected = batch.render(POSE * 20).rgb

    def draw_again():
        sys.exit(int((batch.render(POSE * 20).rgb != expected).any()))

    child = multiprocessing.get_context("fork").Process(target=draw_again, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"levels": []}, TypeError, "one or more levels"),
        ({"levels": "builtin:showcase"}, TypeError, "one or more levels"),
        ({"size": 64}, ValueError, r"\(width, height\)"),
        ({"size": (0, 4)}, ValueError, "the width is 0"),
        ({"size": (4, -1)}, ValueError, "the height is -1"),
        ({"planes": ["colour"]}, ValueError, "one or more of"),
        ({"fov": 200}, ValueError, "fov is 200; it must be from 10 to 150"),
        ({"view_distance": np.nan}, ValueError, "view_distance is NaN"),
        ({"filter": "linear"}, ValueError, "nearest"),
        ({"backend": "cuda"}, ValueError, 'backend is "cuda"'),
        ({"threads": 0}, ValueError, "threads is 0"),
        ({"adapter": "H100"}, ValueError, "only with"),
    ],
)
def test_a_bad_option_says_what_is_wrong(options, error, message):
    with pytest.raises(error, match=message):
        gridcast.Batch(**{"levels": HALL, **options})


SHARED = np.zeros((1, 4, 4), np.uint32)
FROZEN = np.zeros((1, 4, 4), np.uint32)
FROZEN.flags.writeable = False


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"poses": [1.5, 1.5, 0]}, ValueError, r"shape \(3,\)"),
        ({"poses": [[1.5, 1.5]]}, ValueError, r"shape \(1, 2\)"),
        ({"poses": [*POSE, [6, 1.5, 0]]}, ValueError, "pose 1 .* outside the map .* 6x3"),
        ({"poses": [[1.5, 1.5, np.inf]]}, ValueError, "finite"),
        ({"poses": [[1.5, 1.5, 0, 46]]}, ValueError, "pitch must be from -45 to 45"),
        ({"level": None}, ValueError, "must say which"),
        ({"level": [2]}, ValueError, "no level 2"),
        ({"level": -1}, ValueError, "no level -1"),
        ({"level": [0, 1]}, ValueError, "one for each pose"),
        ({"level": 0.5}, TypeError, "integers"),
        ({"out": SHARED}, TypeError, "gridcast.Views"),
        ({"out": Views(depth=SHARED)}, TypeError, "float32, not uint32"),
        ({"out": Views(ids=SHARED[0])}, ValueError, r"needs \(1, 4, 4\)"),
        ({"out": Views(ids=SHARED.transpose(0, 2, 1))}, ValueError, "contiguous"),
        ({"out": Views(ids=FROZEN)}, ValueError, "writeable"),
        ({"out": Views(ids=SHARED, depth=SHARED.view(np.float32))}, ValueError, "shares"),
    ],
)
def test_a_bad_argument_says_what_is_wrong(arguments, error, message):
    with pytest.raises(error, match=message):
        gridcast.Batch([HALL, HALL], (4, 4)).render(**{"poses": POSE, "level": 0, **arguments})
