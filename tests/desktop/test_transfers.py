import asyncio
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from meshwright.session.connection import Wanted
from meshwright.store.chats import Saved
from meshwright.store.settings import load_settings
from tests.addon.exchange.test_imports import TEXT_STL, put
from tests.support.blenders import script
from tests.support.results import read_glb, stl_size
from tests.support.scripted_api import run_code, say, use
from tests.support.sessions import add, connected, in_loop, until
from tests.support.window import LEFT, PLAIN, choose, find_button, in_qt_loop, objects, opened, press, texts

pytestmark = pytest.mark.usefixtures("qapp")


async def exported(app, button):
    await press(app.preview.exports, f"Export {button}")
    transfers = app.preview.exports.transfers
    return (await until(lambda: not transfers.doing and transfers.outcome)).files[0]


async def choose_folder(app, folder):
    before = app.session.settings.exports
    choose(app, "Choose a folder or a game project…")
    dialog = next(each for each in app.findChildren(QFileDialog) if each.isVisible())
    dialog.filesSelected.emit([str(folder)])
    dialog.reject()
    await until(lambda: app.session.settings.exports != before)


@in_qt_loop
async def test_one_click_goes_to_the_remembered_folder_or_the_engines_project(engine, dial, tmp_path):
    dial(engine).run(
        f"{add('A')}\nbpy.context.scene.collection.children.link(bpy.data.collections.new('R&D'))\n{add('B')}"
    )
    put(tmp_path / "game", "project.godot", "")
    put(tmp_path / "prints", "notes.txt", "")
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await until(lambda: objects(app) == ["A", "B"])
        for folder in ("prints", "game"):
            await choose_folder(app, tmp_path / folder)
        choose(app, "Add collision meshes (Godot, Unity, Unreal)")
        await until(lambda: load_settings().exports.collision)
    async with opened(Wanted(instance=engine.instance.id)) as app:
        bar = app.preview.exports
        assert await exported(app, "Web") == tmp_path / "prints/scene.glb"
        assert "✓ 2 × 2 × 2 m · Triangles: 24" in texts(bar)
        assert [Path(url.toLocalFile()) for url in bar.report.chip.payload().urls()] == [tmp_path / "prints/scene.glb"]
        bar.scope_button.menu().aboutToShow.emit()
        assert [each.text() for each in bar.scope_button.menu().actions() if each.text()] == [
            "Scene",
            "Selection",
            "R&&D",
        ]
        choose(app, "Selection")
        assert await exported(app, "Godot") == tmp_path / "game/models/B.glb"
    assert sorted(node["name"] for node in read_glb(tmp_path / "game/models/B.glb")["nodes"]) == ["B", "B-colonly"]


@in_qt_loop
async def test_a_print_with_faults_offers_the_agent_and_an_export_can_be_cancelled(api, window, workspace):
    api.script([say("I will close it.")])
    window.by_hand("bpy.ops.mesh.primitive_cylinder_add(radius=0.01, depth=0.02, end_fill_type='NOTHING')")
    async with opened() as app:
        bar = app.preview.exports
        await exported(app, "Print")
        assert ("20 × 20 × 20 mm" in texts(bar), "holes in: 'Cylinder'" in texts(bar)) == (True, True)
        app.chat.composer.box.setPlainText("half a thought")
        await press(bar, "Ask the agent to fix this")
        await until(lambda: "I will close it." in texts(app.chat))
        assert ("There are holes in" in str(api.requests[0]), app.chat.composer.box.toPlainText()) == (
            True,
            "half a thought",
        )
        assert "Cylinder" not in app.session.timeline.chat.turns[0].prompt
        if not window.value("bpy.app.build_options.usd"):
            (usdz,) = (each for each in bar.menu.actions() if each.text().startswith("USDZ"))
            assert (usdz.isEnabled(), "built without USD" in usdz.text()) == (False, True)
        choose(app, "MP4, a turntable video")
        await until(lambda: bar.transfers.done)
        await press(bar, "Cancel")
        await until(bar.buttons["web"].isEnabled)
        assert ([file.name for file in workspace.iterdir()], app.session.problems) == (["scene.stl"], [])


@in_qt_loop
async def test_dropped_files_are_imported_and_ctrl_z_takes_one_back(window, tmp_path):
    files = [
        tmp_path / put(tmp_path, *each) for each in {"部 件.STL": TEXT_STL, "bad.fbx": "?", "skin.png": ""}.items()
    ]
    data = QMimeData()
    data.setUrls(list(map(QUrl.fromLocalFile, files)))
    async with opened() as app:
        await until(lambda: app.scene.preview.frame)
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                app.preview.canvas, kind(QPointF(50, 50), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            )
        await until(lambda: "bad.fbx is damaged" in texts(app.preview.exports) and objects(app) == ["部 件"])
        await until(lambda: "Imported 部 件.STL (30 × 20 × 10 mm)" in texts(app.preview.exports))
        await asyncio.to_thread(window.press, "ctrl+z")
        await until(lambda: objects(app) == [])
        assert not find_button(app, "Ask the agent to fix this")


@in_loop
async def test_the_agent_exports_and_imports_and_its_file_is_listed_in_the_chat(api, engine, workspace):
    api.script(
        [run_code(script("bracket")), use("export", preset="print", path="part.stl")],
        [use("import_file", path="part.stl")],
        [say("Done.")],
    )
    async with connected(engine.instance) as session:
        run = await session.send("A bracket to print")
    assert next(each for each in run.turn.entries if isinstance(each, Saved)).files == [str(workspace / "part.stl")]
    assert stl_size(workspace / "part.stl") == pytest.approx([60, 40, 40], abs=0.01)
    assert [block["type"] for block in api.results(2)[0]["content"]] == ["text", "image"]
