"""The operations that write the scene to a file, or bring one in."""

from pathlib import PurePath
from typing import Annotated, Literal

from .operations import Effect, Operation
from .presets import PresetName
from .schema import Between

Scope = Literal["scene", "selection", "collection"]

MAX_LODS = 4
LONGEST_S = 4 * 3600
IMPORT_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".stl", ".ply", ".usd", ".usda", ".usdc", ".usdz", ".blend")


class Export(Operation, name="export", effect=Effect.SYSTEM, title="Export"):
    """Write a file that is right for where it is going, then open it again and report what it holds and what was lost.

    It works on a copy. Units, axes, modifiers, instances and animation are set for the target, and procedural
    materials are baked to textures, so prepare nothing. `web` and `godot` write GLB, `unity` and `unreal` FBX, `print`
    STL in millimetres, `png` a picture and `turntable` a video. `print` also checks for holes, thin walls, loose parts
    and an unlikely size.
    """

    preset: PresetName
    path: Annotated[str, "A file, a folder, or a game project's folder. By default, a new file in the workspace."] = ""
    scope: Annotated[
        Scope, "What is visible in the scene, the selected objects and their children, or a collection."
    ] = "scene"
    collection: Annotated[str, "Its name, for that scope."] = ""
    lods: Annotated[int, "Lighter levels of detail to add, for `unity` and `unreal`.", Between(0, MAX_LODS)] = 0
    collision: Annotated[bool, "Add collision meshes, for `godot`, `unity` and `unreal`."] = False
    replace: Annotated[bool, "Replace a file of the same name. The user is asked first."] = False

    def label(self) -> str:
        return f"Export: {self.preset}"


class ImportFile(Operation, name="import_file", effect=Effect.EDIT, title="Import"):
    """Add a GLB, glTF, FBX, OBJ, STL, PLY, USD or .blend file to the scene, at its real size, in a new collection."""

    path: str
    unit: Annotated[
        Literal["auto", "mm", "cm", "m", "in"],
        "For formats that record none. `auto` reads STL as millimetres, and OBJ and PLY as metres.",
    ] = "auto"

    def label(self) -> str:
        return f"Import {PurePath(self.path).name}"[:80]


class SaveCopy(Operation, name="save_copy", effect=Effect.SYSTEM):
    """Writes the whole file to a new .blend, which goes on linking to its textures and libraries."""

    path: str


class ListMissingPresets(Operation, name="list_missing_presets", effect=Effect.READ):
    """The presets that this build of Blender cannot write, each with the feature that it lacks."""
