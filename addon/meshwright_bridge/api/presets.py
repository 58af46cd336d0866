"""What each target needs of an export. The values are in `presets.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .schema import parse

PresetName = Literal["web", "godot", "unity", "unreal", "print", "obj", "ply", "usdz", "blend", "png", "turntable"]


@dataclass(frozen=True)
class Preset:
    format: Literal["glb", "fbx", "stl", "obj", "ply", "usdz", "blend", "png", "mp4"]
    metres_per_unit: float = 1
    up: Literal["Y", "Z"] = "Z"
    look: Literal["none", "textures", "vertices", "picture"] = "none"
    """How materials travel. A picture shows their colour alone."""
    texture_size: int = 2048
    """The most pixels a side, for a baked texture."""
    jpeg: bool = False
    """For baked colours with no transparency."""
    textures_beside: bool = False
    clips: Literal["none", "first", "all"] = "none"
    """With none, bones and shape keys are applied as they stand."""
    lod_name: str = ""
    lod_group: bool = False
    """The levels' parent is marked as an FBX LOD group."""
    collision_name: str = ""
    convex_collision: bool = False
    thinnest_wall: float = 0
    """In the file's units. If set, the result is checked for printing."""
    pixels: tuple[int, ...] = ()
    frames: int = 1
    project_mark: str = ""
    """A pattern that matches in the top folder of this engine's projects."""
    project_folder: str = ""

    def is_project(self, folder: Path) -> bool:
        return bool(self.project_mark) and any(folder.glob(self.project_mark))


PRESETS: dict[str, Preset] = {
    name: parse(Preset, fields)
    for name, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def engine_of(folder: Path) -> str | None:
    """The preset for the game project that this folder is, or lies in."""
    places = (folder, *folder.parents)
    return next((name for place in places for name, preset in PRESETS.items() if preset.is_project(place)), None)


def models_folder(folder: Path) -> Path:
    """The folder itself, unless it is a game project, where an engine looks only in some places."""
    return next((folder / each.project_folder for each in PRESETS.values() if each.is_project(folder)), folder)
