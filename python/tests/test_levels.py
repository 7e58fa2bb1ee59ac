"""Reading levels from files, texts and arrays."""

import pickle

import numpy as np
import pytest

import gridcast

ROOM = np.array([[1, 1, 1, 1], [1, 0, 0, 12], [1, 1, 1, 1]])
ROOM_TEXT = "1 1 1 1\n1 0 0 12\n1 1 1 1\n"


def picture_of(level):
    return gridcast.Batch(level, (16, 12)).render([[1.5, 1.5, 10]]).rgb


def test_a_file_a_text_and_an_array_of_one_map_look_alike(tmp_path):
    path = tmp_path / "room.txt"
    path.write_text(ROOM_TEXT)
    expected = picture_of(gridcast.load(path))
    arrays = [ROOM, ROOM.tolist(), ROOM.astype(float), np.asfortranarray(ROOM.astype(">u2"))]
    for level in [gridcast.parse(ROOM_TEXT), *map(gridcast.from_array, arrays)]:
        assert level.size == (4, 3)
        assert (level.is_open == (ROOM == 0)).all()
        assert (picture_of(level) == expected).all()
    assert (picture_of(gridcast.from_array(ROOM != 0)) != expected).any()


def test_the_options_are_those_of_the_command_line():
    level = gridcast.parse("00000\n01190\n00000\n", open="1", start="9")
    assert level.start[:2] == (3.5, 1.5)
    assert level.is_open.sum() == 3
    assert gridcast.parse("One\n##\n#.\n\nTwo\n###\n#..", map=1).name == "Two"
    assert "builtin:showcase" in gridcast.builtin_levels()


def test_a_pickled_level_opens_from_another_folder(tmp_path, monkeypatch):
    (tmp_path / "room.txt").write_text(ROOM_TEXT)
    monkeypatch.chdir(tmp_path)
    levels = [gridcast.load("room.txt"), gridcast.parse(ROOM_TEXT), gridcast.from_array(ROOM)]
    monkeypatch.chdir("..")
    for level in levels:
        assert (picture_of(pickle.loads(pickle.dumps(level))) == picture_of(level)).all()


def test_a_doubtful_file_warns():
    with pytest.warns(gridcast.LevelWarning, match="<text>:1"):
        gridcast.parse("9 9\n1 1 1\n1 0 1\n1 1 1\n")


@pytest.mark.parametrize(
    ("read", "source", "error", "message"),
    [
        (gridcast.load, "missing.toml", gridcast.LevelError, "missing.toml"),
        (gridcast.load, "builtin:nothing", gridcast.LevelError, "there are: "),
        (gridcast.load, 7, TypeError, "int"),
        (gridcast.parse, "", gridcast.LevelError, "<text>"),
        (gridcast.parse, "version = 2\ngrid = 5\n", gridcast.LevelError, "<text>:2:8"),
        (gridcast.from_array, [1, 0, 1], ValueError, "2D array"),
        (gridcast.from_array, [["#", "."]], ValueError, "of numbers"),
        (gridcast.from_array, [[0, -1]], ValueError, r"cell \[0, 1\] is -1"),
        (gridcast.from_array, [[0], [0.5]], ValueError, r"cell \[1, 0\] is 0.5"),
        (gridcast.from_array, [[np.nan]], ValueError, "is nan"),
        (gridcast.from_array, np.zeros((0, 3)), gridcast.LevelError, "3x0"),
        (gridcast.from_array, np.zeros((1, 4097)), gridcast.LevelError, "4097x1"),
        (gridcast.from_array, [range(600)], gridcast.LevelError, "different wall numbers"),
    ],
)
def test_bad_input_says_what_is_wrong(read, source, error, message):
    with pytest.raises(error, match=message):
        read(source)
