"""The formats that a build of Blender may have been made without."""

import bpy

from ..api.errors import BridgeError

_OPTIONS = {"USD": "usd", "FFmpeg": "codec_ffmpeg"}
_NEEDS = {"mp4": "FFmpeg"} | dict.fromkeys(("usd", "usda", "usdc", "usdz"), "USD")


def lacking(extension: str) -> str | None:
    feature = _NEEDS.get(extension)
    return feature if feature and not getattr(bpy.app.build_options, _OPTIONS[feature]) else None


def require(extension: str) -> None:
    if feature := lacking(extension):
        raise BridgeError(f"This Blender was built without {feature}. The one from blender.org has it.")
