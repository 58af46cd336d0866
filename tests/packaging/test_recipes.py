import importlib
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image

from meshwright_bridge.api import processes
from tests.support.blenders import need

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


def test_the_workflow_passes_actionlint():
    found = shutil.which("actionlint") or shutil.which("actionlint", path=ROOT / ".tools/conda/bin")
    actionlint = need(found, "actionlint, or micromamba to fetch it")
    subprocess.run([actionlint, *ROOT.glob(".github/workflows/*.yml")], check=True)


def test_the_app_and_its_add_on_have_one_version():
    assert version("meshwright") == processes.ADDON_VERSION


@pytest.mark.parametrize(
    ("place", "used"),
    [
        ("PySide6/Qt6Widgets.dll", True),
        ("PySide6/QtWidgets.pyd", True),
        ("PySide6/Qt6Quick.dll", False),
        ("PySide6/opengl32sw.dll", False),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/styles/qmodernwindowsstyle.dll", True),
        ("PySide6/plugins/imageformats/qpdf.dll", False),
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("PySide6/translations/qtbase_de.qm", False),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/Qt/lib/QtQml.framework/Resources/Info.plist", False),
        ("PySide6/QtGui.abi3.so", True),
        ("QtDBus", True),
        ("QtQml", False),
        ("meshwright/resources/translations/meshwright_zh_CN.qm", True),
    ],
)
def test_qt_is_trimmed_by_the_names_that_windows_and_macos_give_it(recipe, place, used):
    assert recipe("contents").is_used(place) == used


@pytest.mark.parametrize("name", ["app.ico", "app.icns"])
def test_the_icon_is_drawn_for_windows_and_macos(recipe, tmp_path, name, qapp):
    with Image.open(recipe("icons").write_icon(tmp_path / name)) as icon:
        side = icon.width
        assert side >= 256
        assert (icon.getpixel((0, 0))[3], icon.getpixel((side // 2, side // 3))) == (0, (255, 196, 138, 255))


def test_a_child_does_not_find_the_bundles_libraries_through_path(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "BUNDLE", str(tmp_path / "_internal"))
    monkeypatch.setenv("PATH", f"{tmp_path}/_internal/PySide6:{tmp_path}/_internal:{tmp_path}:/usr/bin")
    assert processes.child_environment()["PATH"] == f"{tmp_path}:/usr/bin"
