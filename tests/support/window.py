"""Driving the window as a person would."""

import asyncio
import functools
import gc
import shutil
from contextlib import asynccontextmanager

import qasync
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu

from meshwright.session.connection import Wanted
from meshwright.ui.app import running_window
from meshwright.ui.chat.text_views import Prose
from meshwright.ui.collector import collecting_here
from meshwright_bridge.api.instances import instances_folder
from tests.support.results import rgba
from tests.support.sessions import until

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def in_qt_loop(test):
    """The test must ask for `qapp`, or its module use it."""

    @functools.wraps(test)
    def run(*arguments, **keywords):
        with collecting_here():
            try:
                with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(QApplication.instance())) as runner:
                    runner.run(test(*arguments, **keywords))
            finally:
                runner = None
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                gc.collect()

    return run


@asynccontextmanager
async def opened(wanted=None, *, wide=True, announce=None):
    """`announce` is a shared Blender whose file has changed since it was lent."""
    if announce:
        await asyncio.sleep(0.3)
        shutil.copy(announce.announcement, instances_folder())
    async with running_window(wanted or Wanted()) as app:
        if wide:
            app.resize(1320, 860)  # Qt's stand-in screen is smaller.
        yield app


def objects(app):
    return sorted(row.name for row in app.tree.tree.scene_model.rows.values() if row.type != "COLLECTION")


def selected(app):
    return sorted(index.data() for index in app.tree.tree.selectedIndexes())


def size(app):
    return app.scene.preview.frame and app.scene.preview.frame.size_m


def shown(app):
    """The preview's pixels, as they are on screen."""
    image = app.preview.canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return rgba(bytes(image.constBits()), image.width())


def texts(parent):
    labels = [each.text() for each in parent.findChildren(QLabel) if each.isVisible()]
    return "\n".join(labels + [each.toPlainText() for each in parent.findChildren(Prose) if each.isVisible()])


def find_button(parent, text):
    found = [each for each in parent.findChildren(QAbstractButton) if text in (each.text(), each.accessibleName())]
    return next((each for each in found if each.isVisible()), None)


async def press(parent, text):
    await until(lambda: (found := find_button(parent, text)) and found.isEnabled())
    QTest.mouseClick(find_button(parent, text), LEFT)
    await asyncio.sleep(0.02)


def choose(app, text):
    """From any menu."""
    actions = [each for menu in app.findChildren(QMenu) for each in menu.actions() if each.text() == text]
    assert actions[0].isEnabled()
    actions[0].trigger()


async def type_in(app, text):
    box = app.chat.composer.box
    await until(lambda: app.session.connection.instance and not app.session.occupied)
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    await asyncio.sleep(0.05)


async def converse(app, text):
    before = list(app.session.timeline.chat.turns)
    await type_in(app, text)
    await until(lambda: app.session.timeline.chat.turns != before and not app.session.occupied)


def tree_index(app, name):
    tree = app.tree.tree
    return tree.index_of(next(row.key for row in tree.scene_model.rows.values() if row.name == name))


def click_in_tree(app, name, modifier=PLAIN, *, eye=False):
    tree = app.tree.tree
    place = tree.visualRect(tree_index(app, name))
    QTest.mouseClick(
        tree.viewport(), LEFT, modifier, QPoint(place.right() - 10 if eye else place.left() + 40, place.center().y())
    )


async def drag(widget, start, end, modifier=PLAIN):
    QTest.mousePress(widget, LEFT, modifier, start)
    for step in range(1, 6):
        place = (start + (end - start) * step / 5).toPointF()
        QApplication.sendEvent(
            widget,
            QMouseEvent(
                QEvent.Type.MouseMove, place, widget.mapToGlobal(place), Qt.MouseButton.NoButton, LEFT, modifier
            ),
        )
        await asyncio.sleep(0.05)
    QTest.mouseRelease(widget, LEFT, modifier, end)
