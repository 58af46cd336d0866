import pytest

from tests.support.blenders import WindowedBlender
from tests.support.toolkit import Kit

_LANGUAGE = "view = bpy.context.preferences.view\nview.language, view.use_translate_new_dataname = {!r}, True"


@pytest.fixture
def kit(blender, dial):
    """With a window, Blender is in Chinese, and gives new data Chinese names."""
    has_window = isinstance(blender, WindowedBlender)
    if has_window:
        blender.by_hand(_LANGUAGE.format("zh_HANS"))
    yield Kit(dial(blender))
    if has_window:
        blender.by_hand(_LANGUAGE.format("en_US"))
