import pytest

from tests.support.toolkit import Kit


@pytest.fixture
def kit(blender, dial):
    return Kit(dial(blender))
