import asyncio

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from meshwright.session.connection import Wanted
from meshwright_bridge.api.operations import ExecuteCode
from meshwright_bridge.api.window_operations import State
from tests.support.blenders import script
from tests.support.sessions import add, until
from tests.support.window import (
    LEFT,
    click_in_tree,
    drag,
    in_qt_loop,
    objects,
    opened,
    press,
    selected,
    shown,
    size,
    texts,
    tree_index,
)

pytestmark = pytest.mark.usefixtures("qapp")

MANY = """
for number in range(1, {count} + 1):
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(f'{name} {{number}}', None))
"""
ENDLESS_RENDER = """
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_adaptive_sampling = 'CYCLES', 10**6, False
"""
VIEW = "list(space.region_3d.view_location), list(space.region_3d.view_rotation), space.region_3d.view_distance"


def run(app, code):
    return app.session.connection.link.call(ExecuteCode(code))


def top_row(app):
    return app.tree.tree.indexAt(QPoint(30, 2)).data()


def wood(app):
    pixels = shown(app)
    return pixels[..., 0] > pixels[..., 2] + 20


async def settled(app):
    """The frame, once it is of the view that was last asked for."""
    await asyncio.sleep(0.1)
    await until(lambda: app.scene.preview.is_finished)
    return app.scene.preview.frame


@in_qt_loop
async def test_selection_follows_both_ways_and_edit_mode_is_left_only_when_asked(window):
    window.by_hand("\n".join(map(add, "ABC")), step="Add")
    in_blender = "sorted(bpy.context.view_layer.objects.selected.keys())"
    async with opened() as app:
        await until(lambda: selected(app) == ["C"])
        click_in_tree(app, "A")
        await until(lambda: window.value(in_blender) == ["A"])
        click_in_tree(app, "B", Qt.KeyboardModifier.ControlModifier)
        await until(lambda: window.value(in_blender) == ["A", "B"] and "Selected: B and 1 more" in texts(app.chat))
        window.by_hand("bpy.data.objects['A'].select_set(False)\nbpy.ops.object.mode_set(mode='EDIT')")
        await until(lambda: selected(app) == ["B"] and app.scene.outline.mode == "EDIT_MESH")
        click_in_tree(app, "C")
        await until(lambda: "not in Object Mode" in texts(app.banner) and selected(app) == ["B"])
        assert window.value("bpy.context.mode") == "EDIT_MESH"
        await press(app.banner, "Go to Object Mode and select")
        await until(lambda: selected(app) == ["C"] and window.value("bpy.context.mode") == "OBJECT")
        assert app.session.problems == []


@in_qt_loop
async def test_the_tree_keeps_its_place_through_changes_and_searches_renames_and_hides(engine):
    async with opened(Wanted(instance=engine.instance.id)) as app:
        tree = app.tree.tree
        await until(lambda: "The scene is empty" in texts(app.tree))
        await run(
            app,
            MANY.format(count=200, name="Leg")
            + f"{add('Toe')}\nbpy.context.object.parent = bpy.data.objects['Leg 52']",
        )
        await until(lambda: len(objects(app)) == 201)
        assert [tree.model().index(row, 0).data() for row in (1, 9)] == ["Leg 2", "Leg 10"]
        tree.expand(tree_index(app, "Leg 52"))
        tree.scrollTo(tree_index(app, "Leg 50"), tree.ScrollHint.PositionAtTop)
        for count in (3, 100):  # Row by row, and with a new model.
            await run(app, MANY.format(count=count, name=f"Arm {count}"))
            await until(lambda count=count: f"Arm {count} 1" in objects(app))
            assert (top_row(app), tree.isExpanded(tree_index(app, "Leg 52"))) == ("Leg 50", True)
        click_in_tree(app, "Leg 52")
        await until(lambda: not tree.picks_under_way and app.scene.outline.active.name == "Leg 52")
        assert tree.currentIndex().data() == "Leg 52"
        place = tree.visualRect(tree.currentIndex()).center()
        QApplication.sendEvent(tree.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
        menu = QApplication.activePopupWidget()
        (rename,) = [each for each in menu.actions() if each.text() == "Rename"]
        menu.close()
        await asyncio.sleep(0.1)
        rename.trigger()
        tree.findChild(QLineEdit).setText("Leg 52 左")
        QTest.keyClick(tree.findChild(QLineEdit), Qt.Key.Key_Return)
        await until(lambda: "Leg 52 左" in objects(app))
        assert (top_row(app), tree.isExpanded(tree_index(app, "Leg 52 左"))) == ("Leg 50", True)
        await until(lambda: size(app))
        click_in_tree(app, "Toe", eye=True)
        await until(lambda: tree.row_at(tree_index(app, "Toe")).state & State.HIDDEN)
        QTest.keyClicks(app.tree.search, "TOE")
        await until(lambda: tree.model().rowCount() == 1 and tree.isExpanded(tree_index(app, "Leg 52 左")))
        QTest.keyClicks(app.tree.search, "S")
        await until(lambda: "No name matches" in texts(app.tree))
        assert app.session.problems == []


@in_qt_loop
async def test_the_preview_moves_alone_picks_and_draws_only_when_it_must(window):
    window.by_hand(f"{script('chair')}\nbpy.ops.object.select_all(action='DESELECT')", step="Add")
    users_view = window.value(VIEW)
    async with opened() as app:
        canvas, feed = app.preview.canvas, app.scene.preview
        await until(lambda: size(app))
        await press(app, "Top")
        frame = await settled(app)
        assert (frame.viewpoint.flat, frame.width) == (True, canvas.width() * canvas.devicePixelRatio())
        QTest.keyClick(canvas, Qt.Key.Key_Minus)
        await settled(app)
        before, middle = wood(app).nonzero(), canvas.rect().center()
        await drag(canvas, middle, middle + QPoint(40, 25), Qt.KeyboardModifier.ShiftModifier)
        await settled(app)
        after = wood(app).nonzero()
        assert [after[axis].mean() - before[axis].mean() for axis in (1, 0)] == pytest.approx([40, 25], abs=3)
        QTest.mouseClick(canvas, LEFT, pos=middle)
        await until(lambda: selected(app) == ["Chair"] and "Triangles: 836" in texts(app.inspector))
        await drag(canvas, middle, middle + QPoint(50, -50))
        assert (await settled(app)).viewpoint.elevation == pytest.approx(70)
        assert (selected(app), window.value(VIEW)) == (["Chair"], users_view)
        frame = await settled(app)
        await asyncio.sleep(1.5)
        assert feed.frame is frame
        app.resize(420, 860)
        await until(lambda: app.docks.narrow)
        app.docks.reveal("tree")
        await asyncio.sleep(1.5)
        frame = feed.frame
        window.by_hand("bpy.data.objects['Chair'].scale.z = 2", step="Resize")
        await asyncio.sleep(1.5)
        assert feed.frame is frame
        app.docks.reveal("preview")
        await until(lambda: size(app)[2] > 1.8)


@in_qt_loop
async def test_sliders_animation_and_a_render_that_is_cancelled(workspace):
    async with opened(Wanted(engine=True)) as app:
        await until(lambda: app.scene.preview.frame)
        await run(app, script("sliders"))
        count = await until(lambda: next(iter(app.inspector.controls.values()), None))
        await asyncio.sleep(0.1)
        width = count.slider.width()
        await drag(count.slider, QPoint(round(6 + (width - 12) * 0.2), count.slider.height() // 2), QPoint(width, 9))
        await until(lambda: size(app) == [21, 1, 1] and "Triangles: 132" in texts(app.inspector))
        assert app.session.recovery.engine_has_work
        await run(
            app, "row.keyframe_insert('scale', frame=1)\nrow.scale.z = 5\nrow.keyframe_insert('scale', frame=250)"
        )
        await until(app.preview.play_bar.isVisible)
        QTest.keyClick(app.preview.play_bar.slider, Qt.Key.Key_End)
        await until(lambda: size(app) == [21, 1, 5])
        await press(app, "Play or pause")
        await until(lambda: 3 < app.scene.preview.frame.animation.frame < 200)
        await press(app, "Play or pause")
        await run(
            app,
            ENDLESS_RENDER,
        )
        await press(app, "Render")
        await until(lambda: "Rendering…" in texts(app.preview))
        (worker,) = psutil.Process(app.session.connection.instance.pid).children()
        await press(app.preview.render_bar, "Cancel")
        await until(lambda: not worker.is_running() and not app.preview.render_bar.isVisible())
        await run(app, "bpy.context.scene.cycles.samples, bpy.context.scene.cycles.use_denoising = 1, False")
        await press(app, "Render")
        await until(lambda: not app.preview.canvas.still.isNull())
        assert ([file.name for file in workspace.iterdir()], app.session.problems) == (["scene-render.png"], [])
