"""The .app in a disk image, for this Mac's processor. Signed and notarised if the means are given."""

import os
from pathlib import Path

from project import VERSION, WINDOWED_PROGRAM, download_name, run

TOOLS = ["hdiutil", "codesign", "xcrun"]

IDENTITY_VARIABLE = "MESHWRIGHT_MACOS_IDENTITY"
"""Names a Developer ID in the keychain. PyInstaller signs the .app with it, under the hardened runtime."""
INFO_PLIST = {
    "CFBundleExecutable": WINDOWED_PROGRAM,  # Or PyInstaller would take the first program by name.
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.graphics-design",
}


def package(frozen: Path, out: Path) -> list[Path]:
    image, volume = out / f"{download_name('macos')}.dmg", frozen / "volume"
    volume.mkdir()
    app = (frozen / "Meshwright.app").rename(volume / "Meshwright.app")
    run("codesign", "--verify", "--deep", "--strict", app)  # PyInstaller only warns when it cannot sign.
    (volume / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-volname",
        "Meshwright",
        "-srcfolder",
        volume,
        "-fs",
        "HFS+",
        "-format",
        "UDZO",
        "-ov",
        image,
    )
    if identity := os.environ.get(IDENTITY_VARIABLE):
        run("codesign", "--sign", identity, "--timestamp", image)
    if profile := os.environ.get("MESHWRIGHT_MACOS_NOTARY_PROFILE"):
        keychain = ["--keychain", file] if (file := os.environ.get("MESHWRIGHT_MACOS_KEYCHAIN")) else []
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, *keychain, "--wait")
        run("xcrun", "stapler", "staple", image)  # It fails unless Apple accepted the image.
    return [image]
