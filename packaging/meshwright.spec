"""One folder with two programs in it, on every system. build_installer.py runs this, and wraps the result."""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

sys.path.insert(0, CONF["specpath"])

import contents
from for_macos import IDENTITY_VARIABLE, INFO_PLIST
from icons import write_icon
from licences import write_licences
from project import CONSOLE_PROGRAM, HERE, ICON_FILE, LICENCES_FILE, VERSION, WINDOWED_PROGRAM

work = Path(CONF["workpath"])
analysis = Analysis(
    [str(HERE / "start.py")],
    datas=contents.data_files(),
    hiddenimports=contents.own_modules(),
    excludes=contents.unwanted_modules(),
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(contents.RARE_LINUX_LIBRARIES)
binaries, datas = contents.without_unused(analysis.binaries), contents.without_unused(analysis.datas)
datas.append((LICENCES_FILE, str(write_licences(work / LICENCES_FILE, binaries)), "DATA"))

modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],  # A path in any script can be opened, whatever the desktop's locale.
        exclude_binaries=True,
        name=name,
        console=name == CONSOLE_PROGRAM,
        icon=str(write_icon(work / ICON_FILE)) if sys.platform == "win32" else None,
        codesign_identity=os.environ.get(IDENTITY_VARIABLE) or None,
        entitlements_file=str(HERE / "entitlements.plist"),
    )
    for name in (CONSOLE_PROGRAM, WINDOWED_PROGRAM)  # The .app is a windowed one only if the last program is.
]
folder = COLLECT(*programs, binaries, datas, name="Meshwright")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Meshwright.app",
        icon=str(write_icon(work / "meshwright.icns")),
        bundle_identifier="org.meshwright.Meshwright",
        version=VERSION,
        info_plist=INFO_PLIST,
    )
