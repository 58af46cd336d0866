"""An archive for any distribution, and a .deb."""

import shutil
from pathlib import Path

from project import CONSOLE_PROGRAM, HERE, ICON, LICENCES_FILE, SUMMARY, VERSION, download_name, output_of, run

TOOLS = ["tar", "objdump", "dpkg-deb", "dpkg-shlibdeps"]

_INSTALLED = Path("/opt/meshwright")


def package(frozen: Path, out: Path) -> list[Path]:
    archive, tree = out / f"{download_name('linux')}.tar.gz", frozen / "deb"
    run("chmod", "--recursive", "u=rwX,go=rX", frozen)  # Whatever the builder's umask.
    run("tar", "--create", "--gzip", "--owner=0", "--group=0", "--file", archive, "--directory", frozen, "Meshwright")
    _lay_out(frozen / "Meshwright", tree)
    architecture = output_of("dpkg", "--print-architecture")
    _write_control(tree, architecture)
    deb = out / f"meshwright_{VERSION}_{architecture}.deb"
    run("chmod", "--recursive", "u=rwX,go=rX", tree)
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z6", "--build", tree, deb)
    return [archive, deb]


def _lay_out(bundle: Path, tree: Path) -> None:
    def place(path: str | Path) -> Path:
        inside = tree / Path(path).relative_to("/")
        inside.parent.mkdir(parents=True, exist_ok=True)
        return inside

    shutil.copy(bundle / LICENCES_FILE, place("/usr/share/doc/meshwright/copyright"))
    shutil.copy(HERE / "meshwright.desktop", place("/usr/share/applications/meshwright.desktop"))
    shutil.copy(ICON, place("/usr/share/icons/hicolor/scalable/apps/meshwright.svg"))
    place("/usr/bin/meshwright").symlink_to(_INSTALLED / CONSOLE_PROGRAM)
    bundle.rename(place(_INSTALLED))


def _write_control(tree: Path, architecture: str) -> None:
    files = [file for file in tree.rglob("*") if file.is_file() and not file.is_symlink()]
    (tree / "DEBIAN").mkdir()
    fields = {
        "Package": "meshwright",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "Meshwright maintainers",
        "Section": "graphics",
        "Priority": "optional",
        "Installed-Size": sum(file.stat().st_size for file in files) // 1024,
        "Depends": f"{_system_libraries(tree, files)}, ca-certificates",
        "Recommends": "xdg-utils, gnome-keyring | kwallet6 | kwalletmanager | keepassxc",
        # A distribution's own Blender is often too old, so it is not installed unasked.
        "Suggests": "blender (>= 4.5), fonts-noto-cjk",
        "Description": f"{SUMMARY.removesuffix('.')}\n It works in your open file, and needs Blender 4.5 or later.",
    }
    (tree / "DEBIAN" / "control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()), "utf-8")


def _system_libraries(tree: Path, files: list[Path]) -> str:
    """The packages that the bundle's binaries link to. It fails if one links to a library that was left out."""
    binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
    (tree.parent / "debian").mkdir()
    (tree.parent / "debian" / "control").touch()  # It insists on a source package.
    own_folders = [f"-l{folder}" for folder in sorted({file.parent for file in binaries})]
    listing = output_of("dpkg-shlibdeps", "-O", "--warnings=0", *own_folders, *binaries, folder=tree.parent)
    return listing.removeprefix("shlibs:Depends=")
