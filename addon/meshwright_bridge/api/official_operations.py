"""The rest of the tools of Blender's official MCP server, under its names and with its parameters."""

from typing import Annotated, Literal

from .operations import Effect, JumpToObject, Operation
from .schema import Between

Editor = Literal[
    "VIEW_3D",
    "IMAGE_EDITOR",
    "UV",
    "ShaderNodeTree",
    "CompositorNodeTree",
    "GeometryNodeTree",
    "TextureNodeTree",
    "SEQUENCE_EDITOR",
    "CLIP_EDITOR",
    "DOPESHEET_EDITOR",
    "DOPESHEET",
    "TIMELINE",
    "GRAPH_EDITOR",
    "FCURVES",
    "DRIVERS",
    "NLA_EDITOR",
    "TEXT_EDITOR",
    "CONSOLE",
    "INFO",
    "TOPBAR",
    "STATUSBAR",
    "OUTLINER",
    "PROPERTIES",
    "FILE_BROWSER",
    "ASSETS",
    "SPREADSHEET",
    "PREFERENCES",
]
SizeLimit = Annotated[int, "The PNG is made smaller until it fits. 0 means 768 KB.", Between(0, 2**31)]


class GetDatablocks(Operation, name="get_blendfile_summary_datablocks", effect=Effect.READ, title="Count the data"):
    """Count the file's data-blocks by kind, and name its scene, workspaces and render engine."""


class GetMissingFiles(
    Operation, name="get_blendfile_summary_missing_files", effect=Effect.READ, title="Find missing files"
):
    """List the textures, libraries, fonts, sounds and caches that the file points to and the disk lacks."""


class GetLibraries(
    Operation, name="get_blendfile_summary_of_linked_libraries", effect=Effect.READ, title="List linked libraries"
):
    """List the .blend files that the file links to, directly or through another, and how much comes from each."""


class GetPathInfo(Operation, name="get_blendfile_summary_path_info", effect=Effect.READ, title="Describe the file"):
    """Give the file's path, size and age, whether it has unsaved changes, and its backups."""


class GetUsageGuess(
    Operation, name="get_blendfile_summary_usage_guess", effect=Effect.READ, title="Guess what the file is for"
):
    """Score from 0 to 100 what the file seems to be used for, such as modelling, animation or video editing."""


SUMMARIES = (GetDatablocks, GetMissingFiles, GetLibraries, GetPathInfo, GetUsageGuess)


class ScreenshotWindow(
    Operation, name="get_screenshot_of_window_as_image", effect=Effect.READ, title="Screenshot of Blender"
):
    """Take a screenshot of Blender's whole window. To see the model, `look` is better."""

    size_limit_in_bytes: SizeLimit = 0


class ScreenshotArea(
    Operation, name="get_screenshot_of_area_as_image", effect=Effect.READ, title="Screenshot of an editor"
):
    """Take a screenshot of the largest open editor of one kind, such as the 3D viewport or a node editor."""

    area_ui_type: Editor
    size_limit_in_bytes: SizeLimit = 0


class DescribeWindow(
    Operation, name="get_screenshot_of_window_as_json", effect=Effect.READ, title="Describe Blender's window"
):
    """Describe the layout of Blender's window: each editor's place and state, and what is active and selected."""


class RenderToPath(Operation, name="render_viewport_to_path", effect=Effect.SYSTEM, title="Render"):
    """Render the present frame with the scene's own camera, engine and settings, to an image file.

    It works on a copy, so Blender stays free. A scene with no camera or no light is lent one.
    """

    output_path: Annotated[str, "A .png, .jpg, .webp, .tif or .exr file. A relative path leads to the workspace."]


class RenderThumbnail(RenderToPath, name="render_thumbnail_to_path", effect=Effect.SYSTEM, title="Render a thumbnail"):
    """Render the present frame quickly to an image file, with few samples and 320 pixels on its longer side."""


class JumpToTab(Operation, name="jump_to_tab_by_name", effect=Effect.VIEW, title="Show a workspace"):
    """Switch Blender's window to a workspace tab, such as Layout or Shading."""

    name: str


class JumpToEditor(Operation, name="jump_to_tab_by_space_type", effect=Effect.VIEW, title="Show an editor"):
    """Switch Blender's window to a workspace tab whose largest editor is of one kind."""

    space_type: Annotated[str, "Such as VIEW_3D, NODE_EDITOR, IMAGE_EDITOR or TEXT_EDITOR."]
    allow_edits: Annotated[bool, "Add such a workspace if there is none."] = False


class JumpToData(JumpToObject, name="jump_to_view3d_object_data_by_name", effect=Effect.EDIT, title="Show an object"):
    """Select the object that uses a mesh, curve or other data, and centre the user's 3D viewport on it."""

    name: Annotated[str, "The data's exact name."]


class GetApiDocs(Operation, name="get_python_api_docs", effect=Effect.READ, title="Read the Python reference"):
    """Read the reference for a module, class, property or operator, from the connected Blender itself.

    The answer's `kind` is `exact` or `definition` with `content`, `namespace` with `submodules`, `partial` with what
    the `parent` has `available`, `suggestions`, or `missing`.
    """

    identifier: Annotated[
        str, "A full name, such as `bpy.types.Scene.frame_current`. `*` or `bpy.ops.mesh.*` lists what is inside."
    ]


class SearchApi(Operation, name="search_api_docs", effect=Effect.READ, title="Search the Python reference"):
    """Search the classes, properties, operators and functions of the connected Blender."""

    query: Annotated[str, "Plain words, in any order."]
    max_results: Annotated[int, Between(1, 1000)] = 20
    context: Annotated[int, "Entries to add on each side of a hit.", Between(0, 100)] = 0
    index: Annotated[int | None, "Give only this hit of the same query, with its whole section."] = None


class SearchManual(SearchApi, name="search_manual_docs", effect=Effect.READ, title="Search the manual"):
    """Find pages of the manual in Blender's own index of it. A hit has its `url`, and the tooltips that it covers."""


DOCS = (GetApiDocs, SearchApi, SearchManual)
