import ast
import asyncio
import re
import signal
import string
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QWidget

from meshwright.core.text import tr
from meshwright.session.connection import Wanted
from meshwright.store.settings import load_settings, save_settings
from meshwright.store.unfinished import all_unfinished
from meshwright.ui.language import apply_language, choose_language
from meshwright_bridge.api.instances import instances_folder
from tests.support.blenders import script, wait_for
from tests.support.scripted_api import run_code, say
from tests.support.sessions import add, until
from tests.support.window import choose, converse, find_button, in_qt_loop, objects, opened, press, texts

pytestmark = pytest.mark.usefixtures("qapp")

ROOT = Path(__file__).parent.parent.parent
CATALOGUE = ROOT / "resources/translations/meshwright_zh_CN.ts"


def messages(catalogue):
    return {each.findtext("source"): each.findtext("translation") for each in ET.parse(catalogue).iter("message")}


@in_qt_loop
async def test_docks_and_the_narrow_layout_are_remembered():
    async with opened() as app:
        choose(app, "Inspector")
        choose(app, "Narrow and on top")
        await until(lambda: app.docks.narrow)
    async with opened(wide=False) as app:
        assert (app.width(), bool(app.windowFlags() & Qt.WindowType.WindowStaysOnTopHint)) == (420, True)
        assert len(app.docks.tabifiedDockWidgets(app.docks.docks["preview"])) == 2
        choose(app, "Narrow and on top")
        app.resize(1320, 860)
        await until(lambda: not app.docks.narrow)
        assert (app.inspector.isVisible(), app.tree.isVisible(), app.isVisible()) == (False, True, True)
        choose(app, "Reset the layout")
        assert app.inspector.isVisible()


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@in_qt_loop
async def test_at_420_pixels_every_control_fits_has_a_name_and_takes_the_keyboard(api, engine, language):
    save_settings(load_settings().model_copy(update={"language": language}))
    api.script([run_code(script("sliders"))], [say("x" * 300)])
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await converse(app, "y" * 300)
        await until(lambda: app.inspector.controls)
        app.resize(420, 860)
        await asyncio.sleep(0.5)
        assert (app.width(), app.chat.composer.send_button.text()) == (420, {"en": "Send", "zh_CN": "发送"}[language])
        for button in app.chat.findChildren(QAbstractButton) + app.preview.findChildren(QAbstractButton):
            if button.isVisible():
                assert button.mapTo(app, QPoint(button.width(), 0)).x() <= 420, button.text()
                assert button.width() >= min(button.sizeHint().width(), button.minimumSizeHint().width()), button.text()
                assert button.focusPolicy() & Qt.FocusPolicy.TabFocus, button.text()
        app.open_settings()
        app.open_welcome()
        for widget in app.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                is_qts_own = type(widget).__name__ == "QTabBar" or isinstance(widget, QDialog)
                assert is_qts_own or widget.accessibleName() or widget.text(), widget
        keys = [
            each.shortcut().toString()
            for each in app.findChildren(QAction)
            if each.shortcutContext() == Qt.ShortcutContext.WindowShortcut
        ]
        assert len(set(filter(None, keys))) == len(list(filter(None, keys))) > 15
    apply_language(QApplication.instance(), "en")


@in_qt_loop
async def test_the_theme_changes_while_the_window_is_open():
    async with opened() as app:
        for theme, is_light in (("light", True), ("dark", False)):
            await app.session.change_settings(app.session.settings.model_copy(update={"theme": theme}))
            await asyncio.sleep(0.1)
            assert (app.chat.transcript.grab().toImage().pixelColor(3, 3).lightness() > 128) == is_light


@in_qt_loop
async def test_closing_offers_to_save_or_keep_an_engines_work(api, tmp_path):
    api.script([run_code(add("A"))], [say("Done.")])
    async with opened(Wanted(engine=True)) as app:
        await converse(app, "a cube")
        app.close()
        await press(app, "Keep for next time")
        await app.closing.wait()
    async with opened() as app:
        await press(app, "Recover")
        await until(lambda: objects(app) == ["A"] and not app.session.occupied and "Done." in texts(app.chat))
        app.close()
        await press(app, "Cancel")
        await until(lambda: not find_button(app, "Save…"))
        app.close()
        await press(app, "Save…")
        dialog = await until(lambda: app.findChild(QFileDialog))
        dialog.filesSelected.emit([str(tmp_path / "我的.blend")])
        dialog.reject()
        await until(app.closing.is_set)
    assert all_unfinished() == []
    async with opened(Wanted(engine=True, file=tmp_path / "我的.blend")) as app:
        await until(lambda: objects(app) == ["A"] and "Done." in texts(app.chat))


def test_sigterm_leaves_no_child_behind(home):
    with subprocess.Popen([sys.executable, "-m", "meshwright", "--engine"], stderr=subprocess.PIPE) as app:
        wait_for(lambda: list(instances_folder().glob("*.json")))
        children = psutil.Process(app.pid).children(recursive=True)
        app.send_signal(signal.SIGTERM)
        assert (app.wait(30), b"Traceback" in app.stderr.read()) == (0, False)
    assert (len(children) >= 1, psutil.wait_procs(children, 5)[1]) == (True, [])


def test_every_text_is_translated_and_compiled(tmp_path, qapp):
    lupdate = [
        Path(sys.executable).with_name("pyside6-lupdate"),
        "-tr-function-alias",
        "tr+=tr_later",
        "-extensions",
        "py",
    ]
    subprocess.run([*lupdate, ROOT / "desktop", "-ts", tmp_path / "found.ts"], check=True, capture_output=True)
    chinese = messages(CATALOGUE)
    assert messages(tmp_path / "found.ts").keys() == chinese.keys(), "Run `make translations`."
    apply_language(qapp, "zh_CN")
    try:
        assert {source: tr(source) for source in chinese} == chinese
    finally:
        apply_language(qapp, "en")
    for source, translation in chinese.items():
        fields = [
            sorted(part[1:] for part in string.Formatter().parse(text) if part[1]) for text in (source, translation)
        ]
        assert fields[0] == fields[1], source
    # lupdate misses a literal inside an f-string.
    for file in (ROOT / "desktop").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            assert not (isinstance(node, ast.JoinedStr) and re.search(r"\btr\(['\"]", ast.unparse(node))), file


@pytest.mark.parametrize(
    ("preferred", "language"),
    [
        (["zh-CN"], "zh_CN"),
        (["en-US", "zh-CN"], "en"),
        (["ja", "zh-Hans-SG"], "zh_CN"),
        (["zh-TW"], "en"),
        (["C"], "en"),
    ],
)
def test_the_language_follows_the_system(preferred, language):
    assert choose_language("system", preferred) == language
