import json
import subprocess
import sys

from PySide6.QtTest import QTest

from meshwright.agent import conversation
from meshwright.core import prompts
from meshwright.session.connection import Wanted
from meshwright.store.chats import Chat
from meshwright.ui.setup.notes_dialog import NotesDialog
from tests.support.scripted_api import Refusal, run_code, say, think, use
from tests.support.sessions import add, change, connected, in_loop, notices, until
from tests.support.window import choose, converse, in_qt_loop, opened, press

TOO_LONG = Refusal(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum")


def sent(api, request=-1):
    return json.dumps(api.requests[request]["messages"], ensure_ascii=False)


@in_loop
async def test_a_chat_goes_on_from_a_summary_and_then_only_grows_again(api, engine):
    api.script([think(), use("write_notes", text="For Godot.")], [think(), say("Old reply. " * 900)])
    api.script([think(), run_code(add("A"))], TOO_LONG, TOO_LONG, [say("They made A.")], [think(), say("Done.")])
    api.script([think(), say("Still here.")])
    async with connected(engine.instance) as session:
        await session.send("First")
        run = await session.send("Second")
        assert (run.turn.ending, "summary" in notices(run)) == ("done", True)
        await session.timeline.switch_chat(Chat.load(session.timeline.chat.id)[0])
        assert (await session.send("Third")).turn.ending == "done"
    *_, summarising, resumed, later = api.requests
    assert ("tools" in summarising, '"image"' in sent(api, -3), "primitive_cube_add" in sent(api, -3)) == (
        False,
        False,
        True,
    )
    assert [word in sent(api, -2) for word in ("They made A.", "For Godot.", "Second", "Old reply")] == [True] * 3 + [
        False
    ]
    assert (later["messages"][:1], len(later["messages"])) == (resumed["messages"], 3)
    assert [(each["system"], each["tools"]) for each in (resumed, later)] == [
        (api.requests[0]["system"], later["tools"])
    ] * 2


@in_loop
async def test_it_summarises_before_the_limits_on_tokens_or_pictures_and_a_turn_has_a_budget(api, engine, monkeypatch):
    monkeypatch.setattr(conversation, "MAX_PICTURES", 1)
    api.script([use("look", size=128), use("look", size=129)], [say("Summary one.")], [say("Seen.")])
    api.script([say("Summary two.")], [say("Yes.")], [use("get_objects_summary")])
    async with connected(engine.instance) as session:
        turn = (await session.send("Look")).turn
        turn.context_tokens = 150_001
        await session.send("More")
        assert ("Summary one." in sent(api, 3), "Summary two." in sent(api, 4)) == (True, True)
        await change(session, max_tokens=15)
        assert (await session.send("Go")).turn.ending == "token_limit"


@in_qt_loop
async def test_notes_follow_a_file_across_chats_and_save_as_and_the_user_can_edit_them(qapp, api, window, tmp_path):
    api.script(
        [use("write_notes", text="Low-poly {style}.")], [say("Noted.")], [say("One.")], [say("Two.")], [say("3")]
    )
    async with opened(Wanted()) as app:
        await converse(app, "remember it")
        window.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'Mine.blend')!r})")
        await until(lambda: app.session.connection.instance.file)
        await app.session.new_chat()
        await converse(app, "a tree")
        await converse(app, "another")
        assert sent(api).count("Low-poly {style}.") == 1
        choose(app, "Notes on this file")
        dialog = app.findChild(NotesDialog)
        await until(lambda: dialog.box.toPlainText() == "Low-poly {style}.")
        QTest.keyClicks(dialog.box, "For Unity. ")
        await press(dialog, "Save")
        await until(lambda: not app.findChild(NotesDialog) or not dialog.isVisible())
        await converse(app, "a rock")
    assert "For Unity. Low-poly" in json.dumps(api.requests[-1]["messages"][-1])


@in_loop
async def test_the_model_is_told_the_scene_and_the_version_and_long_output_is_paged(api, window):
    window.by_hand(add("Mine"), step="Add")
    api.script([run_code("print('x' * 10**6)")], [say("One.")], [say("Two.")])
    async with connected(window.instance) as session:
        for text in ("Hello", "Again"):
            await session.send(text)
    assert sent(api).count('\\"Mine\\":{\\"type\\":\\"MESH\\",\\"size_m\\":[2.0,2.0,2.0]') == 1
    assert all(
        word in api.requests[0]["system"][0]["text"] for word in (window.instance.blender_version, "channelbags")
    )
    answer = api.results(1)[0]["content"][0]["text"]
    assert (len(answer) <= 12_000, "read_more" in answer) == (True, True)


def test_a_folder_of_prompts_takes_the_place_of_some_and_an_unknown_version_is_refused(tmp_path, monkeypatch):
    (tmp_path / "system.md").write_bytes("\ufeffBe brief in {version}.\r\n{changes}\r\n".encode())
    monkeypatch.setattr(prompts, "_chosen", tmp_path)
    assert prompts.prompt("system", version="{changes}", changes="-") == "Be brief in {changes}.\n-"
    assert (prompts.prompt("key_test"), prompts.prompt_version()) == ("Say OK.", tmp_path.name)
    refused = subprocess.run(
        [sys.executable, "-m", "meshwright", "run", "x", "--prompt-version", "99"], capture_output=True, text=True
    )
    assert (refused.returncode, "neither a version (1)" in refused.stderr) == (2, True)
