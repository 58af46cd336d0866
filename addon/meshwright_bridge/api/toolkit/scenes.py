"""Scenes, and saving the file."""

from typing import Annotated, Literal

from ..operations import Effect
from .base import FilePath, ObjectNames, Settings, Tool


class SceneInfo(Tool, name="scene_info", effect=Effect.READ, title="Describe the scene"):
    """Give Blender's version, the file, its scenes, and this scene's units, frames, renderer and object counts."""


class SceneNew(Tool, name="scene_new", title="Add a scene", selects=True):
    """Add a scene to the file. The present one is kept."""

    name: str
    contents: Annotated[
        Literal["empty", "linked", "copied"], "`empty` takes only this scene's settings. `linked` shares its objects."
    ] = "empty"
    switch: Annotated[bool, "Make it the current scene."] = True


class SceneSet(Tool, name="scene_set", title="Switch or change a scene", selects=True):
    """Make a scene the current one, or set its properties, such as `name` or `unit_settings.length_unit`."""

    scene: Annotated[str | None, "The scene to switch to."] = None
    settings: Settings = None


class SceneClear(Tool, name="scene_clear", title="Clear the scene"):
    """Delete all of this scene's objects and collections, hidden and excluded ones too, and all data left unused.

    What other scenes use stays in the file, as do assets and data with a fake user.
    """

    keep: Annotated[ObjectNames, "Objects to leave, with their children and what they depend on."] = ()


class Save(Tool, name="save", title="Save the file"):
    """Save the .blend file, or save it under another name. The user is asked before their own file is written."""

    path: FilePath | None = None
    copy: Annotated[bool, "Write a copy there, and go on working in the present file."] = False
    replace: Annotated[bool, "Replace another file at that path. Only if the user asked for that."] = False
    compress: bool | None = None
