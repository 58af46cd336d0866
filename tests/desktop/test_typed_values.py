import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshwright.core.errors import UserError
from meshwright.core.tool_search import toolkit_tools
from meshwright.session.typed_values import value_from
from meshwright_bridge.api.schema import schema_of
from meshwright_bridge.api.toolkit.base import Metres, ObjectNames, Point, Settings

Points = tuple[Point, ...]
SCHEMAS = [each for tool in toolkit_tools() for each in tool.schema["properties"].values()]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (Metres, " ", None),
        (Metres, "1,5", 1.5),
        (Metres, "0,125", 0.125),
        (Metres, "−５0 cm", -0.5),
        (Metres, "250mm", 0.25),
        (int, "12", 12),
        (float, "90°", 90),
        (ObjectNames, "Leg, left\r\n\r\n 椅子 \r\n", ["Leg, left", "椅子"]),
        (tuple[int, ...], "1, 2\n3", [1, 2, 3]),
        (Points, "0,0,0\n(1, 2, 3),\n1,5; 2; 3\n1\t2 m\t300 cm", [[0, 0, 0], [1, 2, 3], [1.5, 2, 3], [1, 2, 3]]),
        (Points, "[[0, 0, 0], [1, 2, 3]]", [[0, 0, 0], [1, 2, 3]]),
        (
            Settings,
            "width = 0,5\nsegments: 3\nflip=True\nto = 2 B\nat = 1 2 3",
            {"width": 0.5, "segments": 3, "flip": True, "to": "2 B", "at": [1, 2, 3]},
        ),
        (Settings, "{width: 1,}", {"width": 1}),
    ],
)
def test_values_are_read_as_people_type_them(kind, text, value):
    assert value_from(text, schema_of(kind)) == value


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (int, "1,000", "thousands"),
        (int, "3 cm", "not a number"),
        (Metres, "1e999", "not a number"),
        (Settings, "width", "name = value"),
    ],
)
def test_what_is_unclear_is_refused(kind, text, cause):
    with pytest.raises(UserError, match=cause):
        value_from(text, schema_of(kind))


@given(st.sampled_from(SCHEMAS), st.text('0123456789,.;-e m[]{}"=:\na', max_size=20))
def test_any_text_gives_a_value_or_a_message(schema, text):
    try:
        assert (value_from(text, schema) is None) == (not text.strip())
    except UserError as error:
        assert str(error)
