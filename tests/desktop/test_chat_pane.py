import asyncio
import base64
import io
import json

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from meshwright.session.connection import Wanted
from meshwright.store.chat_list import list_chats
from meshwright.store.chats import Chat, Text, Turn
from meshwright.ui.chat.text_views import Prose
from meshwright_bridge.api.operations import ExecuteCode
from meshwright_bridge.api.permissions import Terms
from tests.support.scripted_api import Refusal, run_code, say
from tests.support.sessions import add, until
from tests.support.window import LEFT, PLAIN, choose, converse, in_qt_loop, objects, opened, press, texts, type_in

pytestmark = pytest.mark.usefixtures("qapp")


def prompts(app):
    return [turn.prompt for turn in app.session.timeline.chat.turns]


def save_as(blender, file):
    blender.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(file)!r})")


@in_qt_loop
async def test_pictures_mentions_and_the_selection_go_with_a_message(api, window, tmp_path):
    window.by_hand(f"{add('Side table')}\n{add('Side table top')}\n{add('Lamp')}", step="Add")
    Image.new("RGB", (4000, 2000), "red").save(tmp_path / "参考 photo.JPG", "JPEG")
    (tmp_path / "notes.png").write_text("Not a picture.")
    api.script([say("Seen.")], [say("Again.")])
    async with opened() as app:
        composer = app.chat.composer
        await until(lambda: "Selected: Lamp" in texts(composer))
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(tmp_path / name) for name in ("参考 photo.JPG", "notes.png")])
        app.chat.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, files, LEFT, PLAIN))
        pasted = QImage(30, 20, QImage.Format.Format_RGB32)
        pasted.fill(Qt.GlobalColor.blue)
        QApplication.clipboard().setImage(pasted)
        composer.box.paste()
        await until(lambda: len(composer.attachments.pictures) == 2 and not composer.attachments.loading)
        assert "notes.png cannot be attached" in app.session.problems[0]
        QTest.keyClicks(composer.box, "like this, on @side")
        QTest.keyClick(composer.box.popup, Qt.Key.Key_Return)
        assert (composer.box.toPlainText(), prompts(app)) == ("like this, on @Side table ", [])
        await converse(app, "")
        await press(composer, "Leave the selection out")
        await converse(app, "mail me@Lamp")
        await until(lambda: "105 tokens" in texts(app.chat.transcript) and "210 tokens" in texts(composer))
    _overview, *pictures, context, request = api.requests[0]["messages"][0]["content"]
    sizes = [Image.open(io.BytesIO(base64.b64decode(each["source"]["data"]))).size for each in pictures]
    assert (sizes, request["text"]) == ([(1568, 784), (30, 20)], "like this, on @Side table")
    pointed_at = json.loads(context["text"].splitlines()[-1])
    assert (pointed_at["mentioned"], pointed_at["selected"]) == (["Side table"], ["Lamp"])
    assert api.requests[1]["messages"][-1]["content"] == [say("mail me@Lamp")]


@in_qt_loop
async def test_retry_and_edit_go_back_first_and_ask_before_setting_hand_edits_aside(api, window):
    api.script(
        Refusal(402, "billing_error"),
        *(reply for name in "ABC" for reply in ([run_code(add(name))], [say(f"Made {name}.")])),
    )
    async with opened() as app:
        await converse(app, "a cube")
        await until(lambda: "out of credit" in texts(app.chat))
        await press(app, "Retry")
        await until(lambda: "Made A." in texts(app.chat) and not app.session.occupied)
        assert (prompts(app), app.session.timeline.chat.detours) == (["a cube"], [])
        await press(app, "Details")
        code = await until(lambda: app.chat.transcript.findChild(QPlainTextEdit))
        await until(lambda: code.toPlainText() == add("A") and "color:" in code.document().toHtml())
        await press(app, "Retry")
        await until(lambda: objects(app) == ["B"] and "Made B." in texts(app.chat) and not app.session.occupied)
        window.by_hand(add("Mine"), step="Add")
        await until(lambda: "Mine" in objects(app))
        QTest.keyClicks(app.chat.composer.box, "half a thought")
        await press(app, "Edit and resend")
        await type_in(app, ", but red")
        await press(app, "Go back and send")
        await until(lambda: objects(app) == ["C"] and "Made C." in texts(app.chat) and not app.session.occupied)
        assert (prompts(app), app.chat.composer.box.toPlainText()) == (["a cube, but red"], "half a thought")
        assert len(api.requests[-1]["messages"]) == 3
        await press(app, "Copy the reply")
        assert QApplication.clipboard().text() == "Made C."
        await press(app, "Take it back")
        await until(lambda: objects(app) == ["B", "Mine"])
        await press(app, "Retry")
        await until(lambda: "made by hand" in texts(app))
        await press(app, "Cancel")
        about_cubes = app.session.timeline.chat.id
        await press(app, "Edit and resend")
        window.by_hand("bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)")
        await until(lambda: prompts(app) == [] and not app.session.occupied)
        assert app.chat.composer.box.toPlainText() == "half a thought"
        await app.session.open_chat(about_cubes)
        await press(app, "Retry")
        await until(lambda: "Replace it with that one?" in texts(app))


@in_qt_loop
async def test_chats_are_resumed_with_their_file_and_searched_renamed_and_deleted(api, window, tmp_path):
    api.script([say("Oak is STRAßE-proof.")], [say("Pine.")], [say("Still here.")])
    async with opened() as app:
        await converse(app, "first")
        choose(app, "New chat")
        await until(lambda: prompts(app) == [])
        await converse(app, "second")
        save_as(window, tmp_path / "Room.blend")
        await until(lambda: list_chats()[0].heading.file_name == "Room.blend")
        QTest.keyClicks(app.chat.composer.box, "and ")
    window.by_hand(f"bpy.ops.wm.open_mainfile(filepath={str(tmp_path / 'Room.blend')!r})")
    async with opened(announce=window) as app:
        chats = app.chat.chats
        await until(lambda: "Pine." in texts(app.chat))
        await converse(app, "now?")
        assert [message["content"][-1]["text"] for message in api.requests[-1]["messages"]] == [
            "second",
            "Pine.",
            "and now?",
        ]
        choose(app, "Chats")
        await until(lambda: chats.list.count() == 2)
        QTest.keyClicks(chats.search, "strasse oak")
        await until(lambda: chats.list.count() == 1)
        chats.list.setCurrentRow(0)
        chats.list.actions()[0].trigger()
        chats.list.findChild(QLineEdit).setText("木头")
        QTest.keyClick(chats.list.findChild(QLineEdit), Qt.Key.Key_Return)
        await until(lambda: [chat.heading.title for chat in list_chats("木")] == ["木头"])
        await asyncio.sleep(0.2)
        QTest.keyClick(chats.search, Qt.Key.Key_Return)
        await until(lambda: prompts(app) == ["first"] and app.chat.title.text() == "木头")
        await type_in(app, "go on")
        await until(lambda: "another scene is open" in texts(app))
        await press(app, "Cancel")
        assert (len(api.requests), app.chat.composer.box.toPlainText()) == (3, "go on")
        choose(app, "Chats")
        await until(chats.list.currentItem)
        chats.list.actions()[1].trigger()
        await press(app, "Delete")
        await until(lambda: [chat.heading.title for chat in list_chats()] == ["second"] and prompts(app) == [])


@in_qt_loop
async def test_each_blender_keeps_its_own_chat_and_an_edit_never_strays(api, window, open_blender, tmp_path):
    other = open_blender()
    save_as(window, tmp_path / "A.blend")
    save_as(other, tmp_path / "B.blend")
    api.script([say("About A.")], [run_code(add("In B"))], [say("About B.")])

    async def switch_to(name):
        app.picker.menu.aboutToShow.emit()
        await until(lambda: name in [each.text() for each in app.picker.menu.actions()])
        choose(app, name)
        await until(lambda: app.picker.button.text() == name)

    async with opened(announce=window) as app:
        await press(app, "A.blend")
        await converse(app, "one")
        await switch_to("B.blend")
        await until(lambda: prompts(app) == [])
        await converse(app, "two")
        about_b = app.session.timeline.chat.id
        await switch_to("A.blend")
        await until(lambda: prompts(app) == ["one"] and not app.session.occupied)
        await app.session.open_chat(about_b)
        await until(lambda: "In B" in objects(app) and prompts(app) == ["two"])
        other.kill()
        await until(lambda: app.session.connection.choices)
        QTest.keyClicks(app.chat.composer.box, "three")
        await press(app, "Send")
        await until(lambda: "not connected" in texts(app.banner))
    assert (window.value("bpy.data.objects.keys()"), len(api.requests)) == ([], 3)


@in_qt_loop
async def test_with_one_file_in_two_blenders_a_chat_stays_with_its_own(api, window, open_blender, tmp_path):
    save_as(window, tmp_path / "A.blend")
    twin = open_blender(tmp_path / "A.blend")
    api.script([say("Here.")])
    async with opened(Wanted(instance=window.instance.id), announce=window) as app:
        await converse(app, "one")
        chat = app.session.timeline.chat.id
        await app.session.switch_blender(Wanted(instance=twin.instance.id))
        await until(lambda: app.session.connection.instance and prompts(app) == [] and not app.session.occupied)
        await app.session.open_chat(chat)
        await until(lambda: app.session.connection.instance)
        assert (app.session.connection.instance.id, prompts(app)) == (window.instance.id, ["one"])


@in_qt_loop
async def test_work_left_in_an_engine_comes_back_in_one_and_not_over_the_users_scene(window):
    window.by_hand(add("Mine"), step="Add")
    async with opened() as app:
        await until(lambda: objects(app) == ["Mine"])
        for name in "AB":
            await app.session.switch_blender(Wanted(engine=True))
            await app.session.connection.edit_by_hand(ExecuteCode(add(name)), Terms())
            await until(lambda: app.session.recovery.engine_has_work)
        await app.session.switch_blender(Wanted(instance=window.instance.id))
        await until(lambda: objects(app) == ["Mine"])
        await press(app, "Recover")
        await until(lambda: objects(app) == ["B"] and not app.session.occupied)
        await press(app, "Recover")
        await until(lambda: objects(app) == ["A"] and not app.session.occupied)
        assert (app.session.recovery.offer is not None, app.session.problems) == (True, [])
    assert window.value("bpy.data.objects.keys()") == ["Mine"]


@in_qt_loop
async def test_a_long_chat_builds_only_what_is_in_sight_and_scrolls_without_jumps():
    chat = Chat()
    chat.turns = [
        Turn(prompt=f"Ask {n}", entries=[Text(text=f"Reply {n} " + "word " * (n * 7 % 90))], ending="done")
        for n in range(250)
    ]
    async with opened() as app:
        transcript, bar = app.chat.transcript, app.chat.transcript.verticalScrollBar()
        await app.session.timeline.switch_chat(chat)
        await until(lambda: "Reply 249" in texts(transcript))
        for _ in range(12):
            await asyncio.sleep(0.1)
            marker = min((view for view in transcript.views.values() if view.y() >= 0), key=lambda view: view.y())
            was = marker.y()
            bar.setValue(bar.value() - 300)
            await asyncio.sleep(0.1)
            assert (marker.y(), len(transcript.views) < 40) == (was + 300, True)
        bar.setValue(0)
        await until(lambda: "Ask 0\n" in texts(transcript) + "\n")


def test_a_selection_outlasts_streaming():
    prose = Prose("Reply")
    prose.show_text("One two")
    prose.moveCursor(QTextCursor.MoveOperation.EndOfWord, QTextCursor.MoveMode.KeepAnchor)
    prose.show_text("One two three")
    assert prose.textCursor().selectedText() == "One"
