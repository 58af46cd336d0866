import ast
import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshwright_bridge.api.errors import BridgeError
from meshwright_bridge.api.operations import OPERATIONS, ExecuteCode, Look
from meshwright_bridge.api.permissions import Grant, Need, Permission, Terms
from meshwright_bridge.api.processes import PACKAGE
from meshwright_bridge.api.read_only import only_reads
from meshwright_bridge.api.schema import parse
from meshwright_bridge.api.wire import Frame, FrameReader, encode

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.just("front"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(
    st.lists(st.builds(Frame, st.dictionaries(st.text(max_size=5), values), st.binary()), max_size=4),
    st.integers(1, 50),
)
def test_frames_survive_any_splitting(frames, piece):
    data, reader = b"".join(encode(*frame) for frame in frames), FrameReader(allow_payloads=True)
    assert [frame for at in range(0, len(data), piece) for frame in reader.feed(data[at : at + piece])] == frames


@given(st.binary())
def test_any_bytes_give_objects_or_a_clear_error(data):
    try:
        assert all(
            isinstance(frame.message, dict) for frame in FrameReader(allow_payloads=True).feed(b"{" + data + b"\0")
        )
    except BridgeError as error:
        assert error.code == "bad_request"


@given(st.sampled_from([*OPERATIONS.values(), Terms]), st.data())
def test_any_arguments_are_refused_clearly_or_survive_a_round_trip(kind, data):
    arguments = data.draw(st.dictionaries(st.sampled_from([*kind.__dataclass_fields__, "other"]), values, max_size=3))
    try:
        parsed = parse(kind, arguments)
    except BridgeError as error:
        assert error.code == "bad_request"
    else:
        assert parse(kind, json.loads(json.dumps(asdict(parsed)))) == parsed


@pytest.mark.parametrize("arguments", [{"size": True}, {"size": 5}, {"size": "512"}, {"angles": "front"}])
def test_wrong_arguments_name_their_parameter(arguments):
    with pytest.raises(BridgeError, match=next(iter(arguments))):
        parse(Look, arguments)


@pytest.mark.parametrize(
    ("code", "reads"),
    [
        ("result = [o.name for o in bpy.data.objects if o.visible_get()]", True),
        ("out = {}\nn = 0\nfor o in bpy.data.objects:\n    n += 1\n    out[o.name] = tuple(o.scale)\nprint(out)", True),
        ("o = bpy.context.object\no['tag'] = 1", False),
        ("v = []\nv = bpy.context.object.data.materials\nv.append(None)", False),
        ("p = bpy.context.object.location\np += Vector((1, 0, 0))", False),
        ("len = bpy.context.object.select_set\nlen(True)", False),
        ("list(map(bpy.data.objects.remove, bpy.data.objects))", False),
        ("from os import system", False),
        ("helper_from_before()", False),
    ],
)
def test_only_plain_reads_skip_the_transaction(code, reads):
    assert only_reads(code) == reads


def test_a_step_is_named_after_its_first_comment():
    assert ExecuteCode("import bpy\n# ----\n# Add legs\nx = 1").label() == "Add legs"
    assert ExecuteCode("x = 1").label() == "Run a script"


def test_grants_reach_no_further_than_they_say():
    folder, tree = Grant(Permission.WRITE, "/a", "folder"), Grant(Permission.WRITE, "/a", "tree")
    covered = [
        [grant.covers(Need(Permission.WRITE, path)) for path in ("/a/x", "/a/b/x", "/ab")] for grant in (folder, tree)
    ]
    assert covered == [[True, False, False], [True, True, False]]
    assert not tree.covers(Need(Permission.DELETE, "/a/x"))


def test_the_add_on_is_written_for_the_python_of_blender_4_5():
    assert all(ast.parse(file.read_bytes(), feature_version=(3, 11)) for file in PACKAGE.rglob("*.py"))
