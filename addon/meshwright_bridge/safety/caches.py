"""Fluid caches. Blender deletes and rewrites an unbaked one as it plays, so a copy of a scene must not share it."""

import secrets
import shutil
from pathlib import Path
from typing import Any

import bpy


def fluid_domains() -> list[Any]:
    fluids = (each for item in bpy.data.objects for each in item.modifiers if each.type == "FLUID")
    return [each.domain_settings for each in fluids if each.fluid_type == "DOMAIN"]


def work_on_copies(folder: Path) -> None:
    for number, domain in enumerate(_unbaked()):
        own, shared = folder / f"fluid-{number}", Path(bpy.path.abspath(domain.cache_directory))
        for part in ("config", "data", "guiding", "mesh", "noise", "particles"):
            if (shared / part).is_dir():
                shutil.copytree(shared / part, own / part)
        domain.cache_directory = str(own)


def start_afresh() -> list[str]:
    """Returns the names of their objects."""
    for domain in _unbaked():
        domain.cache_directory = f"//cache_fluid_{secrets.token_hex(4)}"
    return [domain.id_data.name for domain in _unbaked()]


def _unbaked() -> list[Any]:
    return [domain for domain in fluid_domains() if domain.cache_type == "REPLAY"]
