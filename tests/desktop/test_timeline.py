import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from meshwright.core.errors import Doubt, UserError
from meshwright.session.approvals import Answer, named_paths
from meshwright.session.connection import Status
from meshwright.session.session import Session
from meshwright_bridge.api.checkpoints import checkpoints_folder, listed
from meshwright_bridge.api.operations import ExecuteCode
from meshwright_bridge.api.permissions import Terms
from tests.support.blenders import wait_for
from tests.support.scripted_api import Broken, run_code, say, think
from tests.support.sessions import NATIVE_HANG, add, change, connected, in_loop, names, notices, until


def adding(name):
    return [think(), run_code(add(name))], [say(f"Added {name}.")]


def prompts(session):
    return [turn.prompt for turn in session.timeline.chat.turns]


@in_loop
async def test_any_turn_can_be_restored_and_the_restore_taken_back(api, blender):
    api.script(*adding("A"), [run_code("import os")], [say("One cube.")], *adding("B"), [think(), say("Just A.")])
    async with connected(blender.instance) as session:
        first, question, last = [(await session.send(text)).turn for text in ("Add A", "What is here?", "Add B")]
        assert len(listed(checkpoints_folder())) == 4
        await session.restore(question, to_its_end=True)
        assert (await names(session), prompts(session)) == (["A"], ["Add A", "What is here?"])
        await session.take_back_restore()
        assert (await names(session), prompts(session)[-1]) == (["A", "B"], "Add B")
        await session.restore(first, to_its_end=False)
        assert (await names(session), prompts(session)) == ([], [])
        await session.take_back_restore()
        await session.restore(last, to_its_end=False)
        await session.send("And now?")
    assert "Added B" not in str(api.requests[-1]["messages"])


@in_loop
async def test_every_version_stays_within_reach_after_several_restores(api, engine):
    api.script(*adding("A"), *adding("B"), *adding("C"))
    async with connected(engine.instance) as session:
        turns = [(await session.send(name)).turn for name in "AB"]
        for turn in reversed(turns):
            await session.restore(turn, to_its_end=False)
        await session.send("C")
        for expected in (["A"], ["A", "B"], ["C"]):
            await session.take_back_restore()
            assert await names(session) == prompts(session) == expected


@in_loop
async def test_a_turn_and_a_restore_keep_off_a_file_that_was_opened_meanwhile(api, window):
    api.script([run_code(add("A"))], Broken([say("Next")], "hang"), [say("It is new.")])
    async with connected(window.instance) as session:
        sending = asyncio.create_task(session.send("Add A"))
        await until(lambda: len(api.requests) == 2)
        window.by_hand("bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)")
        run = await sending
        assert "Another file was opened" in notices(run)
        with pytest.raises(UserError, match="another file"):
            await session.connection.link.call(ExecuteCode(add("B")), Terms(document=run.turn.document))
        with pytest.raises(Doubt):
            await session.restore(run.turn, to_its_end=False)
        with pytest.raises(Doubt, match="another scene"):
            await session.send("And this?")
        await session.send("And this?", sure=True)
    assert "the scene was replaced" in str(api.requests[-1]["messages"][-1])


@in_loop
async def test_recovery_never_puts_an_older_scene_over_a_newer_save(api, window, tmp_path, monkeypatch):
    api.script(*adding("A"))
    save = f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'mine.blend')!r})"
    window.by_hand(save)
    async with connected(window.instance) as session:
        await session.send("Add A")
        monkeypatch.setattr(session.recovery, "close", lambda **_: asyncio.sleep(0))  # As in a crash.
    monkeypatch.setattr("meshwright.store.unfinished.Unfinished.is_abandoned", lambda _: True)
    window.by_hand(f"{add('Mine')}\n{save}\nbpy.ops.wm.revert_mainfile()")
    async with connected(window.instance) as session:
        session.recovery.look_for_unfinished_work()
        await session.recover()
        assert (await names(session), prompts(session)) == (["A", "Mine"], ["Add A"])


@in_loop
async def test_a_turn_outlives_an_engine_that_dies_as_it_ends(api):
    api.script(*adding("A"))
    async with connected() as session:
        engine = psutil.Process(session.connection.instance.pid)
        session.activity_changed.connect(lambda: session.run and session.run.saving and engine.kill())
        turn = (await session.send("Add A")).turn
        await session.late_model
        assert (turn.ending, len(turn.entries[-1].files), await names(session)) == ("done", 3, ["A"])


@in_loop
async def test_a_server_that_dies_mid_edit_is_replaced_and_the_turn_keeps_its_way_back(api, engine):
    api.script([run_code(add("A") + "\nwhile True: pass")], [run_code("result = 1")], [say("Done.")])
    async with connected(engine.instance) as session:
        sending = asyncio.create_task(session.send("Go"))
        await until(lambda: session.connection.status is Status.BUSY)
        next(child for child in psutil.Process().children() if "mcp" in child.cmdline()).kill()
        turn = (await sending).turn
        assert (turn.ending, turn.before is not None, await names(session)) == ("done", True, [])
    assert ["may or may not" in str(api.results(1)), api.results(2)[0]["is_error"]] == [True, False]


@in_loop
async def test_an_edit_is_not_run_when_no_checkpoint_can_be_written(api, engine, home):
    (home / "checkpoints").write_text("in the way")
    api.script(*adding("A"))
    async with connected(engine.instance) as session:
        await session.send("Add A")
        assert await names(session) == []
    assert "no way back" in str(api.results())


@in_loop
async def test_scene_and_chat_come_back_after_blender_is_killed_mid_turn(api, open_blender):
    api.script(*adding("A"), [run_code(add("B"))], Broken([say("Next")], "hang"), [say("I see A.")])
    blender = open_blender()
    async with connected(blender.instance) as session:
        await session.send("Add A")
        sending = asyncio.create_task(session.send("Add B"))
        await until(lambda: len(api.requests) == 4)
        blender.kill()
        assert "stopped unexpectedly" in notices(await sending)
        restarted = open_blender()
        await until(lambda: session.connection.instance)
        assert session.recovery.offer.title == "Add A"
        with pytest.raises(Doubt):
            await session.recover()
        await session.recover(sure=True)
        assert restarted.value("['A' in bpy.data.objects, 'B' in bpy.data.objects, bpy.data.filepath]") == [
            True,
            False,
            "",
        ]
        assert prompts(session) == ["Add A", "Add B"]
        await session.send("What is here?")
    assert "brought back from a checkpoint" in str(api.requests[-1]["messages"][-1])


@pytest.mark.parametrize("choice", ["engine", "window"])
def test_the_next_start_offers_recovery_after_the_app_is_killed(api, request, choice):
    api.script([run_code(add("A"))], [think(), run_code("while True: pass")], [say("Still here.")])
    instance = request.getfixturevalue("window").instance if choice == "window" else None
    where = ["--instance", instance.id] if instance else ["--engine"]
    with subprocess.Popen(
        [sys.executable, "-m", "meshwright", "run", "Add A", *where], stdout=subprocess.DEVNULL
    ) as app:
        wait_for(lambda: len(api.requests) == 2)
        children = psutil.Process(app.pid).children(recursive=True)
        psutil.wait_procs(children, timeout=0.5)
        app.kill()
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children), 10)

    async def next_start():
        async with connected(instance) as session:
            session.recovery.look_for_unfinished_work()
            await session.recover()
            assert (await names(session), prompts(session)) == (["A"], ["Add A"])
            assert (await session.send("Carry on")).turn.ending == "done"

    asyncio.run(next_start())


@pytest.mark.parametrize(("choice", "offered"), [("engine", True), ("window", False)])
@in_loop
async def test_closing_keeps_an_engines_work_for_the_next_start(api, request, monkeypatch, choice, offered):
    api.script(*adding("A"))
    async with connected(request.getfixturevalue("window").instance if choice == "window" else None) as session:
        await session.send("Add A")
    monkeypatch.setattr("meshwright.store.unfinished.Unfinished.is_abandoned", lambda _: True)  # As if we had ended.
    recovery = Session().recovery
    recovery.look_for_unfinished_work()
    assert (recovery.offer is not None) == offered
    recovery.decline()
    assert recovery.offer is None


@pytest.mark.parametrize("how", ["stop", "timeout"])
@in_loop
async def test_a_stuck_engine_is_restarted_with_its_work(api, how):
    api.script([run_code(add("A")), run_code(f"{add('B')}\n{NATIVE_HANG}")], [say("Oh.")])
    async with connected() as session:
        if how == "timeout":
            await change(session, script_timeout_s=1)
        stuck = session.connection.instance.pid
        sending = asyncio.create_task(session.send("Go"))
        await until(lambda: session.run and len(session.run.turn.entries) == 2)
        await asyncio.sleep(0.5)
        await until(lambda: session.connection.status is Status.BUSY)
        if how == "stop":
            session.stop()
        await sending
        assert session.connection.instance.pid != stuck
        assert await names(session) == ["A"]


@in_loop
async def test_a_users_busy_blender_is_never_killed_and_its_late_edit_is_rolled_back(api, window, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    wait_in_c = f"import ctypes\nctypes.PyDLL(None).open({bytes(pipe)!r}, 0)"  # Until the pipe is opened for writing.
    api.script([run_code(f"{wait_in_c}\n{add('Late')}")])
    async with connected(window.instance) as session:
        news = []
        session.news.connect(news.append)
        sending = asyncio.create_task(session.send("Go"))
        await until(lambda: session.connection.status is Status.BUSY)
        session.stop()
        assert (await sending).turn.ending == "stopped"
        await asyncio.sleep(0.3)
        pipe.write_text("")
        await until(lambda: news)
        assert ("rolled back" in news[0], await names(session), window.process.poll()) == (True, [], None)


@in_loop
async def test_once_is_once_and_a_chats_grant_ends_with_the_chat(api, engine, tmp_path):
    (tmp_path / "out").mkdir()
    writes = [run_code(f"open({str(tmp_path / 'out' / name)!r}, 'w').close()") for name in "aabc"]
    api.script(writes[:3], [say("Done.")], writes[3:], [say("Denied.")])
    async with connected(engine.instance) as session:
        for answers in ([Answer.ONCE, Answer.FOR_CHAT], [Answer.DENY]):
            sending = asyncio.create_task(session.send("Write"))
            for answer in answers:
                session.approvals.answer((await until(lambda: session.approvals.questions))[0], answer)
            await sending
            await session.new_chat()
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["a", "b"]


@in_loop
async def test_a_file_named_in_the_chat_may_be_read(api, engine, tmp_path):
    (sizes := tmp_path / "my sizes.txt").write_text("42 cm")
    api.script([run_code(f"result = open({str(sizes)!r}).read()")], [say("Done.")])
    async with connected(engine.instance) as session:
        await session.send(f"Use {sizes}, please.")
    assert "42 cm" in str(api.results())


def test_only_real_and_narrow_paths_count_as_named(tmp_path):
    assert named_paths(f'width / height, and/or ~/ "{tmp_path}" /no/such /{"x" * 300} /\0') == [str(tmp_path)]
