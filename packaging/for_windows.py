"""An Inno Setup installer for one user, signed if a certificate is given."""

import os
from pathlib import Path

from icons import write_icon
from project import HERE, ICON_FILE, VERSION, download_name, run

_CERTIFICATE = os.environ.get("MESHWRIGHT_WINDOWS_CERTIFICATE")
"""The SHA-1 thumbprint of a certificate in the user's store, which is also how a hardware token offers one."""
_TIME_SERVER = "http://timestamp.digicert.com"

TOOLS = ["iscc", "signtool"] if _CERTIFICATE else ["iscc"]


def package(frozen: Path, out: Path) -> list[Path]:
    name = f"{download_name('windows')}-setup"
    options = [f"/DVersion={VERSION}", f"/DBundle={frozen / 'Meshwright'}", f"/DIcon={write_icon(frozen / ICON_FILE)}"]
    if _CERTIFICATE:
        # Inno Setup puts each file's name for $f: both programs, the uninstaller and the installer.
        signing = f"signtool.exe sign /sha1 {_CERTIFICATE} /fd SHA256 /tr {_TIME_SERVER} /td SHA256 $f"
        options += ["/DSigned", f"/Ssigntool={signing}"]
    run("iscc", "/Q", f"/O{out}", f"/F{name}", *options, HERE / "meshwright.iss")
    return [out / f"{name}.exe"]
