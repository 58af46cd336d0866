"""One file with the licence of everything in the bundle."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from contents import Entries, dependencies
from project import ROOT, VERSION, output_of

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = """Qt and Qt for Python (PySide6 and Shiboken) are copyright The Qt Company Ltd. and other contributors.
They are used unchanged, under the GNU General Public License, version 3, whose text is above.
Their source: https://download.qt.io/official_releases/
The code of others inside Qt, such as ICU, HarfBuzz and PCRE2: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def write_licences(file: Path, binaries: Entries) -> Path:
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    texts = {
        f"Meshwright {VERSION}": _read(ROOT / "LICENSE"),
        "Qt": _QT,
        f"Python {sysconfig.get_python_version()}": _read(python / "LICENSE.txt"),
    }
    for each in (*dependencies(), metadata.distribution("pyinstaller")):  # PyInstaller's loader starts the app.
        texts[f"{each.name} {each.version}"] = _terms_of(each)
    for package in sorted(
        {_debian_package(source) for _, source, _ in binaries if source.startswith(("/lib/", "/usr/lib/"))}
    ):
        texts[package] = _read(Path("/usr/share/doc", package, "copyright"))
    file.write_text("".join(f"{'=' * 79}\n{name}\n{'=' * 79}\n\n{text}\n\n" for name, text in texts.items()), "utf-8")
    return file


def _terms_of(distribution: metadata.Distribution) -> str:
    facts = distribution.metadata
    named = [f"Licence: {name}" for field in ("License-Expression", "License") for name in facts.get_all(field, [])]
    files = [file for file in distribution.files or [] if file.parts[0].endswith(".dist-info")]
    texts = [_read(Path(file.locate())) for file in files if _LICENCE_FILE.search("/".join(file.parts[1:]))]
    if not named and not texts:
        sys.exit(f"{distribution.name} names no licence, so it cannot be shipped.")
    return "\n\n".join([*named, *texts])


def _debian_package(library: str) -> str:
    return output_of("dpkg-query", "--search", f"*{library.removeprefix('/usr')}").partition(":")[0]


def _read(file: Path) -> str:
    return file.read_text("utf-8", errors="replace").strip()
