"""Scripts that define `check_is_finished`, and the port that answers the official protocol."""

import json
import socket

import pytest

from tests.addon.test_official_tools import QUICK
from tests.support.blenders import free_port, wait_for
from tests.support.official_stand_in import execute
from tests.support.sessions import add

WAITS = f"""{add("Box")}
print('begun')
modifier = bpy.context.object.modifiers.new('Bevel', 'BEVEL')
def check_is_finished():
    return {{'width': round(modifier.width, 2)}} if 'Signal' in bpy.data.objects else None
"""


def test_blender_is_free_while_a_script_is_polled(blender, dial):
    wire, other = dial(blender), dial(blender)
    waiting = wire.start("execute_blender_code", code=WAITS)
    wire.expect(id=waiting, progress="queued")
    assert other.run(add("Signal")) == {}
    reply = wire.reply(waiting)
    assert (reply["result"], reply["stdout"]) == ({"width": 0.1}, "begun\n")
    assert reply["changes"]["added"]["objects"] == ["Box"]
    for left in (["Box"], []):  # The polls made no steps.
        wire.ok("undo")
        assert wire.names() == left


def test_a_poll_never_follows_a_pointer_that_has_gone(engine, dial):
    wire, other = dial(engine), dial(engine)
    waiting = wire.start("execute_blender_code", code=WAITS)
    wire.expect(id=waiting, progress="queued")
    other.run(f"bpy.data.objects['Box'].modifiers.clear()\n{add('Signal')}")
    assert "Look it up again" in wire.reply(waiting)["message"]


def test_a_failed_poll_is_rolled_back_and_an_endless_one_is_cancelled(engine, dial):
    wire = dial(engine)
    reply = wire.attempt(
        f"{add('Kept')}\ndef check_is_finished():\n    bpy.data.objects.remove(bpy.data.objects[0])\n    1 / 0"
    )
    assert ("ZeroDivisionError" in reply["message"], "is kept" in reply["message"], wire.names()) == (
        True,
        True,
        ["Kept"],
    )
    assert "--allow process" in wire.attempt("import os\ndef check_is_finished(): os.system('true')")["message"]
    waiting = wire.start("execute_blender_code", code="def check_is_finished(): pass")
    wire.expect(id=waiting, progress="queued")
    wire.send(type="cancel", target=waiting)
    assert wire.reply(waiting)["code"] == "cancelled"


def test_a_render_in_the_background_is_waited_for(open_blender, dial, workspace):
    reply = dial(open_blender()).run(f"""{QUICK}
settings = scene.render
before, settings.filepath, settings.resolution_percentage = settings.filepath, 'shot.png', 5
bpy.ops.render.render('INVOKE_DEFAULT', write_still=True)
def check_is_finished():
    if not bpy.app.is_job_running('RENDER'):
        settings.filepath = before
        return {{'is_back': scene.render.filepath == before}}
""")
    assert (reply, (workspace / "shot.png").is_file()) == ({"is_back": True}, True)


def test_the_official_protocol_is_answered_only_when_switched_on_and_grants_nothing(open_blender, tmp_path):
    blender, port = open_blender(), free_port()
    blender.by_hand("entry = bpy.context.preferences.addons.new()\nentry.module = 'meshwright_bridge'")
    blender.by_hand(
        f"chosen = entry.preferences\nassert (chosen.answer_anyone, chosen.port) == (False, 9876)\nchosen.port = {port}"
    )
    with pytest.raises(ConnectionRefusedError):
        execute(port, "")
    blender.by_hand("chosen.answer_anyone = True")
    assert execute(port, "result = {'count': len(bpy.data.objects)}")["result"] == {"count": 3}
    assert "rolled back" in execute(port, "bpy.data.objects.remove(bpy.data.objects[0])\n1 / 0")["message"]
    terms = {"grants": [{"permission": "write", "reach": "any"}]}
    assert execute(port, f"open({str(tmp_path / 'file')!r}, 'w')", terms=terms)["code"] == "denied"
    assert execute(port, "", type="subscribe", approver=True)["code"] == "bad_request"
    with socket.create_connection(("127.0.0.1", port)) as page:
        page.sendall(b"POST / HTTP/1.1\r\n\r\n" + json.dumps({"type": "execute", "code": add("Web")}).encode() + b"\0")
        assert b"not HTTP" in page.recv(999)
    blender.by_hand("chosen.answer_anyone = False")
    wait_for(lambda: socket.create_server(("127.0.0.1", port)).close() or True)
    assert blender.value("len(bpy.data.objects)") == 3


def test_a_generator_is_stepped_to_its_end_in_one_undo_step(engine, dial):
    wire = dial(engine)
    reply = wire.run("""
result, nodes = {'made': 3}, bpy.data.node_groups.new('Tree', 'GeometryNodeTree').nodes
def work():
    for _ in range(3):
        yield bpy.ops.mesh.primitive_cube_add()
steps = work()
def check_is_finished():
    return result | {'nodes': len(nodes)} if next(steps, None) is None else None
""")
    assert (reply, len(wire.names())) == ({"made": 3, "nodes": 0}, 3)
    wire.ok("undo")
    assert wire.value("[len(bpy.data.objects), len(bpy.data.node_groups)]") == [0, 0]


@pytest.mark.parametrize(
    "holder", ["(v.co.x for v in mesh.vertices)", "iter(mesh.vertices)", "partial(print, mesh.vertices[0])"]
)
def test_nothing_that_hides_a_pointer_outlasts_its_call(engine, dial, holder):
    wire = dial(engine)
    wire.run(f"from functools import partial\n{add('Box')}\nmesh = bpy.context.object.data\nheld = {holder}")
    assert "did not outlast" in wire.attempt("held")["message"]
