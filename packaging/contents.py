"""What goes into the bundle, and what stays out."""

import re
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from meshwright.blender import addon_files
from meshwright_bridge.api.processes import PACKAGE
from project import ROOT

Entries = list[tuple[str, str, str]]
"""As PyInstaller lists files: the place in the bundle, the source and the kind."""

# A Linux desktop has the rest, and its graphics drivers and fonts work only with its own copies.
RARE_LINUX_LIBRARIES = [
    f"lib{name}.so*"
    for name in ("bz2", "ffi", "xcb-cursor", "xcb-icccm", "xcb-image", "xcb-keysyms", "xcb-render-util", "xcb-util")
]
_UNUSED_MODULES = ["PySide6.QtNetwork", "PySide6.QtDBus", "PIL.ImageQt", "PIL.ImageTk", "tkinter", "readline", "curses"]
_USED_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa)\b|imageformats/(lib)?q(svg|jpeg|gif|webp|tiff)\b"
    r"|iconengines/|styles/|xdgdesktopportal|(compose|ibus)platforminputcontext|xdg-shell|wayland-decoration-client/"
)
_USED_QT_LIBRARIES = {"Core", "Gui", "Widgets", "Svg", "DBus", "XcbQpa", "WaylandClient"}
_QT_LIBRARY = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+?)(?:\.so\.6|\.dll|\.framework(?:/.*)?)?$")


def data_files() -> list[tuple[Path, Path]]:
    """Each file with its folder in the bundle. The add-on goes in as source, which is what Blender runs."""
    addon = [(PACKAGE / name, Path(PACKAGE.name, name).parent) for name in addon_files.contents()]
    return [*addon, (ROOT / "resources", Path("meshwright/resources"))]


def own_modules() -> list[str]:
    """All of them, since some are imported by name."""
    source = ROOT / "desktop"
    return [".".join(file.relative_to(source).with_suffix("").parts) for file in source.rglob("[!_]*.py")]


def dependencies() -> list[metadata.Distribution]:
    """What the app needs on this system, however indirectly."""
    found: dict[str, metadata.Distribution] = {}
    waiting, seen = [Requirement("meshwright")], set()
    while waiting:
        wanted = waiting.pop()
        distribution = metadata.distribution(wanted.name)
        found[distribution.name] = distribution
        for each in map(Requirement, distribution.requires or []):
            applies = not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras))
            if applies and each not in seen:
                seen.add(each)
                waiting.append(each)
    return [found[name] for name in sorted(found, key=str.lower) if name != "meshwright"]


def unwanted_modules() -> list[str]:
    """Also whatever else is installed, such as bpy, which an optional import would drag in."""
    needed = {"meshwright", *(each.name for each in dependencies())}
    others = [module for module, owners in metadata.packages_distributions().items() if needed.isdisjoint(owners)]
    return [*_UNUSED_MODULES, *filter(str.isidentifier, others)]


def without_unused(entries: Entries) -> Entries:
    return [entry for entry in entries if is_used(Path(entry[0]).as_posix())]


def is_used(place: str) -> bool:
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_USED_QT_PLUGINS.search(place))
    if place.startswith("PySide6/") and "/translations/" in place:
        ours = (ROOT / "resources" / "translations").glob("*.qm")
        return Path(place).name in {file.name.replace("meshwright", "qtbase") for file in ours}
    if library := _QT_LIBRARY.search(place):
        return library[1] in _USED_QT_LIBRARIES
    # Qt's software OpenGL, which the window never uses, and pip's notes on where the builder's files were.
    return not place.endswith(("opengl32sw.dll", ".dist-info/direct_url.json", ".dist-info/RECORD"))
