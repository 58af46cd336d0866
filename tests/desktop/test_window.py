import asyncio
import json
import shutil

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QWidget

from meshwright.session.connection import Wanted
from meshwright.store.settings import load_settings
from meshwright.ui.chat.text_views import Prose
from meshwright.ui.scene.tree_rows import describe_row
from meshwright.ui.setup.settings_dialog import SettingsDialog
from meshwright_bridge.api.instances import instances_folder
from tests.support.blenders import script
from tests.support.results import brown, read_glb, triangles
from tests.support.scripted_api import KEY, Broken, run_code, say, use
from tests.support.sessions import add, until
from tests.support.window import (
    click_in_tree,
    converse,
    find_button,
    in_qt_loop,
    objects,
    opened,
    press,
    shown,
    size,
    texts,
    type_in,
)

pytestmark = pytest.mark.usefixtures("qapp")


@in_qt_loop
async def test_the_main_job(api, window, workspace):
    api.script([say("Building."), run_code(script("chair"))], [use("look")], [say("Here is your **chair**.")])
    window.by_hand("space.region_3d.view_location, space.region_3d.view_distance = (9, 9, 9), 30")
    async with opened() as app:
        await type_in(app, "a chair")
        await until(lambda: objects(app) == ["Chair"] and brown(shown(app)).mean() > 0.05)
        await until(lambda: not app.session.occupied)
        await until(lambda: "Here is your chair." in texts(app.chat))
        click_in_tree(app, "Chair")
        await until(lambda: window.value("space.region_3d.view_distance") < 5)
        assert window.value("list(space.region_3d.view_location)") == pytest.approx([0, 0.02, 0.45], abs=0.02)
        await press(app.preview.exports, "Export Web")
        await until(lambda: find_button(app.preview.exports, "scene.glb"))
        assert app.session.problems == []
    gltf = read_glb(workspace / "scene.glb")
    assert ([node["name"] for node in gltf["nodes"]], triangles(gltf)) == (["Chair"], 836)


@in_qt_loop
async def test_with_no_key_hand_edits_and_other_files_show(window, tmp_path):
    async with opened() as app:
        await until(lambda: app.scene.preview.frame)
        window.by_hand(add("Mine"), step="Add")
        await until(lambda: objects(app) == ["Mine"] and size(app) == [2, 2, 2])
        window.by_hand("bpy.context.object.scale.z = 2", step="Resize")
        await until(lambda: size(app) == [2, 2, 4])
        window.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'Mine.blend')!r})")
        window.by_hand("bpy.ops.wm.read_homefile(use_factory_startup=True)")
        await until(lambda: objects(app) == ["Camera", "Cube", "Light"] and size(app) == [2, 2, 2])
        window.by_hand(f"bpy.ops.wm.open_mainfile(filepath={str(tmp_path / 'Mine.blend')!r})")
        await until(lambda: objects(app) == ["Mine"] and app.picker.button.text().startswith("Mine.blend"))


@in_qt_loop
async def test_with_no_blender_it_offers_the_engine_and_asks_for_a_key(api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    api.script([run_code(add("A"))], [say("Done.")])
    async with opened() as app:
        assert not app.preview.exports.buttons["web"].isEnabled()
        await press(app, "Work without Blender's window")
        await type_in(app, "a cube")
        dialog = await until(lambda: app.findChild(SettingsDialog))
        dialog.key_form.key.setText(KEY)
        dialog.key_form.address.setText(api.url)
        dialog.models.setEditText("claude-sonnet-5-6")
        await press(dialog, "Save")
        await until(lambda: "held in memory" in app.banner.message.text())
        await press(app.chat, "Send")
        await until(lambda: objects(app) == ["A"] and not app.session.occupied)
    assert (api.requests[0]["model"], load_settings().model) == ("claude-sonnet-5-6",) * 2
    assert api.requests[0]["messages"][0]["content"][-1] == say("a cube")


@in_qt_loop
async def test_it_launches_blender_and_leaves_it_open(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    async with opened() as app:
        await press(app, "Launch Blender")
        blender = psutil.Process((await until(lambda: app.session.connection.instance, 90)).pid)
        await until(lambda: "Cube" in objects(app) and app.scene.preview.frame)
    assert blender.status() != "zombie"
    blender.kill()


@in_qt_loop
async def test_work_moves_from_the_engine_to_blender_and_is_recovered_when_that_crashes(api, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    api.script([run_code(add("A"))], [say("Done.")])
    async with opened(Wanted(engine=True)) as app:
        connection = app.session.connection
        await type_in(app, "a cube")
        await until(lambda: not app.session.occupied)
        for text in ("Open in Blender", "Recover"):
            await press(app, text)
            await until(lambda: connection.instance and connection.instance.kind == "window", 90)
            await until(lambda: objects(app) == ["A"] and not app.session.occupied)
            psutil.Process(connection.instance.pid).kill()
            await until(lambda: connection.instance is None)
        assert app.session.problems == []


@in_qt_loop
async def test_a_file_on_the_command_line_picks_its_blender_or_opens_in_the_engine(window, tmp_path):
    file = tmp_path / "我的 file.blend"
    window.by_hand(f"{add('Mine')}\nbpy.ops.wm.save_as_mainfile(filepath={str(file)!r})")
    shutil.copy(await until(lambda: window.instance.file and window.announcement), instances_folder())
    for engine, kind in ((False, "window"), (True, "engine")):
        async with opened(Wanted(engine=engine, file=file)) as app:
            await until(lambda app=app: objects(app) == ["Mine"])
            assert (app.session.connection.instance.kind, app.session.connection.instance.file) == (kind, str(file))


@in_qt_loop
async def test_it_offers_a_choice_of_blenders_and_follows_a_restart(window, open_blender, tmp_path):
    file, other = tmp_path / "B&b.blend", open_blender()
    other.by_hand(f"{add('In B')}\nbpy.ops.wm.save_as_mainfile(filepath={str(file)!r})")
    async with opened() as app:
        await press(app, "B&&b.blend")
        await until(lambda: "In B" in objects(app))
        other.kill()
        await until(lambda: find_button(app, "Untitled") and objects(app) == [])
        open_blender(file)
        await until(lambda: "In B" in objects(app))


@in_qt_loop
async def test_approving_stopping_and_restoring_by_button(api, window, tmp_path):
    code = f"{add('A')}\nopen({str(tmp_path / 'note.txt')!r}, 'w').close()"
    api.script([run_code(code)], Broken([say("And then")], "hang"))
    async with opened() as app:
        await type_in(app, "go")
        await until(app.chat.approval.isVisible)
        boxes = [box.toPlainText() for box in app.chat.approval.findChildren(QPlainTextEdit)]
        assert boxes == [str(tmp_path / "note.txt"), code]
        await press(app, "Allow once")
        await until(lambda: objects(app) == ["A"] and len(api.requests) == 2)
        await press(app, "Stop")
        await press(app, "Undo this turn")
        await until(lambda: objects(app) == [] and app.chat.composer.box.toPlainText() == "go")
        await press(app, "Take it back")
        await until(lambda: objects(app) == ["A"] and "And then" in texts(app.chat))
        assert ((tmp_path / "note.txt").exists(), app.session.problems) == (True, [])


@in_qt_loop
async def test_names_stay_text(api, engine):
    name = "<img src=x><b>'\"&amp;</b>"
    material = f"bpy.context.object.data.materials.append(bpy.data.materials.new({name!r}))"
    api.script(
        [run_code(f"# {name}\n{add(name)}\n{material}")],
        [say(f"`{name}` <img src=y> ![x](file:///etc/hosts)")],
        [say("Yes.")],
    )
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await converse(app, name)
        await until(lambda: texts(app.inspector).count(name) == 2)
        await press(app, "Details")
        await converse(app, f"@{name} ")
        await until(lambda: "Yes." in texts(app.chat) and f"Selected: {name}" in texts(app.chat))
        assert all(
            label.textFormat() == Qt.TextFormat.PlainText for label in app.findChildren(QLabel) if name in label.text()
        )
        markup = [each.toHtml() for each in app.findChildren(Prose)] + [describe_row(app.scene.outline.active)]
        markup += [each.toolTip() for each in app.findChildren(QWidget)]
        assert ("<img" in "".join(markup), app.session.problems) == (False, [])
        assert any(name in box.toPlainText() for box in app.chat.transcript.findChildren(QPlainTextEdit))
    context = json.loads(api.requests[-1]["messages"][-1]["content"][-2]["text"].splitlines()[-1])
    assert (context["mentioned"], context["selected"]) == ([name], [name])


@in_qt_loop
async def test_enter_does_not_send_while_an_input_method_is_composing():
    async with opened() as app:
        QTest.keyClicks(app.chat.composer.box, "a ")
        QApplication.sendEvent(app.chat.composer.box, QInputMethodEvent("yizi", []))
        QTest.keyClick(app.chat.composer.box, Qt.Key.Key_Return)
        await asyncio.sleep(0.2)
        assert (app.chat.composer.box.toPlainText(), app.findChild(SettingsDialog)) == ("a ", None)
