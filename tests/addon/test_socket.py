import json
import socket
import stat
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.support.sessions import add


def connect(blender):
    return socket.create_connection(("127.0.0.1", blender.instance.port), timeout=20)


def official(blender, **fields):
    return (
        json.dumps({"type": "execute", "token": blender.instance.token} | fields, ensure_ascii=False).encode() + b"\0"
    )


def answer(connection, piece=1 << 20, pause=0):
    received = bytearray()
    while data := connection.recv(piece):
        received += data
        time.sleep(pause)
    return json.loads(received.rstrip(b"\0"))


def test_only_this_user_on_this_machine_can_find_it(blender):
    assert stat.S_IMODE(blender.announcement.stat().st_mode) == 0o600
    listening = [each for each in psutil.Process(blender.process.pid).net_connections() if each.status == "LISTEN"]
    assert [tuple(each.laddr) for each in listening] == [("127.0.0.1", blender.instance.port)]


def test_it_connects_with_online_access_off(window, dial):
    assert dial(window).value("bpy.app.online_access") is False


def test_the_official_request_gets_the_official_reply(blender):
    with connect(blender) as connection:
        connection.sendall(official(blender, code="print('hi')\nresult = {'n': 1}", strict_json=True))
        connection.shutdown(socket.SHUT_WR)
        assert answer(connection) == {"status": "ok", "result": {"n": 1}, "stdout": "hi\n", "stderr": ""}
    with connect(blender) as connection:
        connection.sendall(official(blender, code="result = {'scene': bpy.context.scene}", strict_json=True))
        assert "JSON cannot" in answer(connection)["message"]


def test_a_large_script_in_small_pieces_and_a_large_reply_to_a_slow_reader(blender):
    code = (
        f"{add('椅子🪑')}\n# {'漢字🙂' * 20_000}\nresult = {{'name': bpy.context.object.name, 'big': 'x' * 8_000_000}}"
    )
    request = official(blender, code=code)
    with connect(blender) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(request), 97):
            connection.sendall(request[start : start + 97])
        result = answer(connection, piece=32_768, pause=0.002)["result"]
    assert (len(request) > 200_000, result["name"], len(result["big"])) == (True, "椅子🪑", 8_000_000)


@pytest.mark.parametrize("token", [None, "", "wrong", "é\ud800", 5, ["x"]], ids=ascii)
def test_a_missing_or_wrong_token_runs_nothing(engine, dial, token):
    with connect(engine) as connection:
        connection.sendall(json.dumps({"type": "execute", "code": add("A"), "token": token}).encode() + b"\0")
        assert answer(connection)["code"] == "unauthorized"
    assert dial(engine).names() == []


@pytest.mark.parametrize(
    "junk",
    [
        b"POST / HTTP/1.1\r\n",
        b"\x16\x03\x01",
        b"[1]\0",
        b"{nope\0",
        b'{"a":' * 100_000 + b"\0",
        b'{"payload":9}\0',
        b'{"\xff":1}\0',
    ],
    ids=range(7),
)
def test_other_bytes_are_refused(engine, junk):
    with connect(engine) as connection:
        connection.sendall(junk)
        assert answer(connection)["code"] == "bad_request"


def test_bad_requests_leave_the_connection_usable(engine, dial):
    wire = dial(engine)
    assert "does not know" in wire.call("explode")["message"]
    assert "no parameter 'script'" in wire.call("execute_blender_code", script="1")["message"]
    assert "one of" in wire.call("look", angles=["sideways"])["message"]
    assert wire.reply(wire.send(type="call", op="look", args=[1]))["code"] == "bad_request"
    assert wire.names() == []


def test_endless_frames_are_cut_off_in_bounded_memory(engine, dial):
    process, megabyte = psutil.Process(engine.process.pid), b" " * 2**20
    before = peak = process.memory_info().rss
    with ExitStack() as stack:
        floods = [stack.enter_context(connect(engine)) for _ in range(6)]
        for count in range(200):
            for flood in list(floods):
                try:
                    flood.sendall(megabyte if count else b"{")
                except OSError:
                    floods.remove(flood)
            peak = max(peak, process.memory_info().rss)
    assert floods == []
    assert peak - before < 200 * 2**20
    assert dial(engine).names() == []


def test_stalled_clients_delay_no_other(blender, dial):
    deaf = dial(blender)
    deaf.start("execute_blender_code", code="result = 'x' * 20_000_000")
    with ExitStack() as stack:
        for _ in range(200):
            with suppress(OSError):
                stack.enter_context(connect(blender)).sendall(b'{"type": "exe')
        assert dial(blender).names() == []


@pytest.mark.parametrize(
    "edit",
    [
        add("B"),
        "bpy.data.objects['A'].name = 'Renamed'",
        "bpy.data.objects['A'].hide_set(True)",
        "bpy.data.objects['A'].select_set(False)",
        "bpy.data.objects['A'].parent = bpy.data.objects['Root']",
        "bpy.data.objects.remove(bpy.data.objects['A'])",
        "bpy.ops.ed.undo()",
        "bpy.ops.wm.read_homefile(load_ui=False)",
        "bpy.context.window.scene = bpy.data.scenes.new('Other')",
    ],
    ids=range(9),
)
def test_hand_edits_are_pushed(window, dial, edit):
    wire = dial(window)
    wire.run(add("Root") + "\n" + add("A"))
    wire.reply(wire.send(type="subscribe"))
    window.by_hand(edit)
    wire.socket.settimeout(5)
    assert wire.expect(event="changed", tree=True)


def test_moving_an_object_refreshes_the_picture_but_not_the_tree(window, dial):
    wire = dial(window)
    wire.run(add("A"))
    wire.reply(wire.send(type="subscribe"))
    window.by_hand("bpy.data.objects['A'].location.x = 1")
    assert wire.expect(event="changed")["tree"] is False
