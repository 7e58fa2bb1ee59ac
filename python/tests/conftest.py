import os

import pytest

import gridcast


@pytest.fixture(scope="session")
def backends():
    """The options of each way to draw. With GRIDCAST_REQUIRE set, a GPU adapter must be there."""
    options = [{"backend": "reference"}, {"threads": 1}, {"threads": 3}, {"backend": "gpu"}]
    try:
        gridcast.Batch(gridcast.from_array([[0]]), backend="gpu")
    except gridcast.DeviceError:
        if os.environ.get("GRIDCAST_REQUIRE"):
            raise
        options.pop()
    return options
