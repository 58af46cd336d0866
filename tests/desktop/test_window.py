import asyncio
import functools
import shutil

import psutil
import pytest
import qasync
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QPushButton

from meshwright.session.connection import Wanted
from meshwright.store.settings import load_settings
from meshwright.ui.app import running_window
from meshwright.ui.settings_dialog import SettingsDialog
from meshwright.ui.theme import apply_theme
from meshwright_bridge.api.instances import instances_folder
from tests.support.blenders import script
from tests.support.results import brown, read_glb, rgba, triangles
from tests.support.scripted_api import KEY, Broken, Refusal, run_code, say, use
from tests.support.sessions import add, until

LEFT = Qt.MouseButton.LeftButton


def in_qt_loop(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        app = QApplication.instance()
        apply_theme(app)
        with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
            runner.run(test(*arguments, **keywords))

    return run


def objects(app):
    return [node.name for node in app.tree.scene_model.nodes if node.type != "COLLECTION"]


def shown(app):
    """The preview's pixels, as they are on screen."""
    image = app.preview.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return rgba(bytes(image.constBits()), image.width())


def find_button(parent, text):
    return next((each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()), None)


async def press(qtbot, parent, text):
    await until(lambda: (found := find_button(parent, text)) and found.isEnabled())
    qtbot.mouseClick(find_button(parent, text), LEFT)


async def type_in(qtbot, app, text):
    await until(lambda: app.session.connection.instance and not app.session.occupied)
    qtbot.keyClicks(app.chat.box, text)
    qtbot.keyClick(app.chat.box, Qt.Key.Key_Return)
    await until(lambda: app.session.occupied or not app.chat.box.toPlainText())
    await asyncio.sleep(0.02)


def click_in_tree(qtbot, app, name):
    model = app.tree.scene_model
    index = model.index_of(next(node for node in model.nodes if node.name == name))
    qtbot.mouseClick(app.tree.viewport(), LEFT, pos=app.tree.visualRect(index).center())


@in_qt_loop
async def test_the_main_job(qtbot, api, window, workspace):
    api.script([say("Building."), run_code(script("chair"))], [use("look")], [say("Here is your **chair**.")])
    window.by_hand("space.region_3d.view_location, space.region_3d.view_distance = (9, 9, 9), 30")
    async with running_window(Wanted()) as app:
        await type_in(qtbot, app, "a chair")
        await until(lambda: objects(app) == ["Chair"] and brown(shown(app)).mean() > 0.05)
        await until(lambda: not app.session.occupied)
        assert any("<strong>chair</strong>" in label.text() for label in app.chat.findChildren(QLabel))
        click_in_tree(qtbot, app, "Chair")
        await until(lambda: window.value("space.region_3d.view_distance") < 5)
        assert window.value("list(space.region_3d.view_location)") == pytest.approx([0, 0.02, 0.45], abs=0.02)
        await press(qtbot, app.exports, "GLB")
        await until(lambda: "Saved scene.glb" in app.exports.outcome.text())
        assert app.session.problems == []
    gltf = read_glb(workspace / "scene.glb")
    assert ([node["name"] for node in gltf["nodes"]], triangles(gltf)) == (["Chair"], 836)


@in_qt_loop
async def test_with_no_key_hand_edits_and_other_files_show_and_every_export_works(qtbot, window, workspace, tmp_path):
    async with running_window(Wanted()) as app:
        await until(lambda: app.scene.frame)
        window.by_hand(add("Mine"), step="Add")
        await until(lambda: objects(app) == ["Mine"] and app.scene.frame.size_m == [2, 2, 2])
        window.by_hand("bpy.context.object.scale.z = 2", step="Resize")
        await until(lambda: app.scene.frame.size_m == [2, 2, 4])
        window.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'Mine.blend')!r})")
        window.by_hand("bpy.ops.wm.read_homefile(use_factory_startup=True)")
        await until(lambda: objects(app) == ["Camera", "Cube", "Light"] and app.scene.frame.size_m == [2, 2, 2])
        window.by_hand(f"bpy.ops.wm.open_mainfile(filepath={str(tmp_path / 'Mine.blend')!r})")
        await until(lambda: objects(app) == ["Mine"] and app.status.text().startswith("Mine.blend"))
        for button in app.exports.buttons.values():
            qtbot.mouseClick(button, LEFT)
        await until(lambda: all(button.isEnabled() for button in app.exports.buttons.values()), 90)
    assert sorted(file.suffix for file in workspace.iterdir()) == [
        ".blend",
        ".fbx",
        ".glb",
        ".mtl",
        ".obj",
        ".png",
        ".stl",
    ]


@in_qt_loop
async def test_with_no_blender_it_offers_the_engine_and_asks_for_a_key(qtbot, api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    api.script([run_code(add("A"))], [say("Done.")])
    async with running_window(Wanted()) as app:
        assert not app.exports.buttons["glb"].isEnabled()
        qtbot.mouseClick(app.connect_page.engine_button, LEFT)
        await type_in(qtbot, app, "a cube")
        dialog = await until(lambda: app.findChild(SettingsDialog))
        dialog.key.setText(KEY)
        dialog.address.setText(api.url)
        dialog.editors["model"].setText("claude-sonnet-5-6")
        await press(qtbot, dialog, "Save")
        await until(lambda: "held in memory" in app.banner.message.text())
        await press(qtbot, app.chat, "Send")
        await until(lambda: objects(app) == ["A"] and not app.session.occupied)
    assert (api.requests[0]["model"], load_settings().model) == ("claude-sonnet-5-6",) * 2
    assert api.requests[0]["messages"][0]["content"] == [say("a cube")]


@in_qt_loop
async def test_it_launches_blender_and_leaves_it_open(qtbot, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    async with running_window(Wanted()) as app:
        await press(qtbot, app, "Launch Blender")
        blender = psutil.Process((await until(lambda: app.session.connection.instance, 90)).pid)
        await until(lambda: "Cube" in objects(app) and app.scene.frame)
    assert blender.status() != "zombie"
    blender.kill()


@in_qt_loop
async def test_work_moves_from_the_engine_to_blender_and_is_recovered_when_that_crashes(
    qtbot, api, display, monkeypatch
):
    monkeypatch.setenv("DISPLAY", display)
    api.script([run_code(add("A"))], [say("Done.")])
    async with running_window(Wanted(engine=True)) as app:
        connection = app.session.connection
        await type_in(qtbot, app, "a cube")
        await until(lambda: not app.session.occupied)
        for text in ("Open in Blender", "Recover"):
            await press(qtbot, app, text)
            await until(lambda: connection.instance and connection.instance.kind == "window", 90)
            await until(lambda: objects(app) == ["A"] and not app.session.occupied)
            psutil.Process(connection.instance.pid).kill()
            await until(lambda: connection.instance is None)
        assert app.session.problems == []


@in_qt_loop
async def test_a_file_on_the_command_line_picks_its_blender_or_opens_in_the_engine(qtbot, window, tmp_path):
    file = tmp_path / "我的 file.blend"
    window.by_hand(f"{add('Mine')}\nbpy.ops.wm.save_as_mainfile(filepath={str(file)!r})")
    shutil.copy(await until(lambda: window.instance.file and window.announcement), instances_folder())
    for engine, kind in ((False, "window"), (True, "engine")):
        async with running_window(Wanted(engine=engine, file=file)) as app:
            await until(lambda app=app: objects(app) == ["Mine"])
            assert (app.session.connection.instance.kind, app.session.connection.instance.file) == (kind, str(file))


@in_qt_loop
async def test_it_offers_a_choice_of_blenders_and_follows_a_restart(qtbot, window, open_blender, tmp_path):
    file, other = tmp_path / "B&b.blend", open_blender()
    other.by_hand(f"{add('In B')}\nbpy.ops.wm.save_as_mainfile(filepath={str(file)!r})")
    async with running_window(Wanted()) as app:
        await press(qtbot, app, "B&&b.blend")
        await until(lambda: "In B" in objects(app))
        other.kill()
        await until(lambda: find_button(app, "Untitled") and objects(app) == [])
        open_blender(file)
        await until(lambda: "In B" in objects(app))


@in_qt_loop
async def test_approving_stopping_and_restoring_by_button(qtbot, api, window, tmp_path):
    code = f"{add('A')}\nopen({str(tmp_path / 'note.txt')!r}, 'w').close()"
    api.script([run_code(code)], Broken([say("And then")], "hang"))
    async with running_window(Wanted()) as app:
        await type_in(qtbot, app, "go")
        await until(app.chat.approval.isVisible)
        boxes = [box.toPlainText() for box in app.chat.approval.findChildren(QPlainTextEdit)]
        assert boxes == [str(tmp_path / "note.txt"), code]
        await press(qtbot, app, "Allow once")
        await until(lambda: objects(app) == ["A"] and len(api.requests) == 2)
        await press(qtbot, app, "Stop")
        await press(qtbot, app, "Undo this turn")
        await until(lambda: objects(app) == [] and app.chat.box.toPlainText() == "go")
        await press(qtbot, app, "Take it back")
        await until(lambda: objects(app) == ["A"] and len(app.chat.transcript.turns) == 1)
        assert ((tmp_path / "note.txt").exists(), app.session.problems) == (True, [])


@in_qt_loop
async def test_names_stay_text_and_a_refused_message_is_handed_back(qtbot, api, engine):
    name = "<img src=x><b>'\"</b>"
    api.script(
        [run_code(f"# {name}\n{add(name)}")], [say(f"{name} ![x](file:///etc/hosts)")], Refusal(402, "billing_error")
    )
    async with running_window(Wanted(instance=engine.instance.id)) as app:
        await type_in(qtbot, app, name)
        await until(lambda: objects(app) == [name] and not app.session.occupied)
        click_in_tree(qtbot, app, name)
        await type_in(qtbot, app, "more")
        await until(lambda: app.chat.box.toPlainText() == "more")
        model = app.tree.scene_model
        markup = [label.text() for label in app.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText]
        markup.append(model.index_of(model.nodes[0]).data(Qt.ItemDataRole.ToolTipRole))
        assert ("<img" in "".join(markup), "".join(markup).count("&lt;img"), app.session.problems) == (False, 2, [])


@in_qt_loop
async def test_enter_does_not_send_while_an_input_method_is_composing(qtbot):
    async with running_window(Wanted()) as app:
        qtbot.keyClicks(app.chat.box, "a ")
        QApplication.sendEvent(app.chat.box, QInputMethodEvent("yizi", []))
        qtbot.keyClick(app.chat.box, Qt.Key.Key_Return)
        assert app.chat.box.toPlainText().startswith("a ")
