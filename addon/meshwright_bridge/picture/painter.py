"""Draws a view off screen in solid shading, whatever the user's viewport shows and whether or not it can be seen."""

from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np

from ..api.errors import BridgeError
from ..blender_context import main_region, overriding, overriding_preferences
from ..watcher import Watcher
from . import colours, graphics
from .bounds import Bounds, visible_bounds
from .cameras import View
from .rendered import render_view

_MAX_TEXTURES = 12
_CANVASES_KEPT = 3  # The preview, its draft, and the agent's views.
_SHADING = {
    "type": "SOLID",
    "light": "STUDIO",
    "show_cavity": True,
    "cavity_type": "SCREEN",
    "show_xray": False,
    "show_shadows": False,
    "show_backface_culling": False,
}
_WIREFRAME = {"type": "WIREFRAME", "show_xray_wireframe": True, "xray_alpha_wireframe": 0}
_WIRE_COLOURS = {"dark": "THEME", "pale": "OBJECT"}
_OUTLINE_ALONE = {"show_overlays": True, "show_outline_selected": True} | dict.fromkeys(
    (
        *("show_annotation", "show_axis_x", "show_axis_y", "show_axis_z", "show_bones", "show_cursor", "show_extras"),
        *("show_face_orientation", "show_floor", "show_motion_paths", "show_object_origins"),
        *("show_relationship_lines", "show_wireframes"),
    ),
    False,
)


class Style(NamedTuple):
    show_selection: bool = False
    wires: str = "none"
    smooth: bool = True


class Painter:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._bounds: tuple[int, tuple[Bounds, Bounds]] | None = None
        self._colours: tuple[int, dict[int, colours.Colour]] | None = None
        self._canvases: dict[tuple[int, int], Any] = {}
        self._outlined: list[str] = []

    def bounds(self) -> tuple[Bounds, Bounds]:
        """Of the subject and of everything, measured once for each change."""
        if self._bounds is None or self._bounds[0] != self._watcher.revision:
            self._bounds = (self._watcher.revision, visible_bounds())
        return self._bounds[1]

    def paint(self, view: View, width: int, height: int, style: Style = Style()) -> bytes:  # noqa: B008
        """Premultiplied RGBA, top row first."""
        with self._watcher.unseen():
            area = _borrowed_viewport() if graphics.available() is graphics.Graphics.OFFSCREEN else None
            if area is None and style.wires != "none":
                raise BridgeError("With no window, wireframe needs Blender 5.2 or later, and OpenGL.")
            if area is None:
                pixels = render_view(view, width, height)
            else:
                pixels = self._draw(area, view, (width, height), style)
        return bytes(pixels.reshape(height, -1)[::-1].tobytes())

    def _stand_ins(self) -> dict[int, colours.Colour]:
        if self._colours is None or self._colours[0] != self._watcher.revision:
            self._colours = (self._watcher.revision, colours.stand_ins())
        return self._colours[1]

    def _canvas(self, size: tuple[int, int]) -> Any:
        canvas = self._canvases.pop(size, None)
        if len(self._canvases) == _CANVASES_KEPT:
            self._canvases.pop(next(iter(self._canvases))).free()
        self._canvases[size] = canvas or gpu.types.GPUOffScreen(*size)
        return self._canvases[size]

    def _draw(self, area: Any, view: View, size: tuple[int, int], style: Style) -> Any:
        space, layer, canvas, wires = area.spaces.active, bpy.context.view_layer, self._canvas(size), style.wires
        outlined = layer.objects.selected.keys() if style.show_selection else []
        # Blender leaves a dark ghost of an outline in the next picture, even on a new canvas.
        draws, self._outlined = 2 if self._outlined not in ([], outlined) else 1, outlined
        overlays = _OUTLINE_ALONE if outlined else {"show_overlays": False}
        # Texture shading falls back on the material's colour, but a heavy scene's images take long to load.
        colour_type = "TEXTURE" if len(bpy.data.images) <= _MAX_TEXTURES else "MATERIAL"
        shading = _SHADING | {"color_type": colour_type}
        if wires in _WIRE_COLOURS:
            shading = _WIREFRAME | {"wireframe_color_type": _WIRE_COLOURS[wires]}
        with (
            overriding(space.shading, **shading),
            overriding(space.overlay, **overlays),
            # The default draws the scene eight times.
            overriding_preferences("system", viewport_aa="FXAA" if style.smooth else "OFF"),
            colours.standing_in(self._stand_ins()),
        ):
            for _ in range(draws):
                canvas.draw_view3d(
                    bpy.context.scene,
                    layer,
                    space,
                    main_region(area),
                    view.pose.inverted(),
                    view.projection,
                    do_color_management=True,
                    draw_background=False,
                )
        pixels = np.empty(size[0] * size[1] * 4, np.uint8)
        with canvas.bind():
            buffer = gpu.types.Buffer("UBYTE", pixels.size, pixels)
            gpu.state.active_framebuffer_get().read_color(0, 0, *size, 4, 0, "UBYTE", data=buffer)
        if outlined or wires != "none":  # Their soft edges come out brighter than premultiplied colour can be.
            red, green, blue, alpha = pixels.reshape(-1, 4).T
            np.maximum(np.maximum(red, green), np.maximum(blue, alpha), out=alpha)
        return pixels


def _borrowed_viewport() -> Any:
    """Drawing needs a viewport for its settings. Best is a plain one that the user is not looking at."""
    on_screen = {window.screen for window in bpy.context.window_manager.windows}

    def drawbacks(pair: tuple[Any, Any]) -> tuple[bool, ...]:
        screen, area = pair
        space = area.spaces.active
        filtered = bool(space.local_view) or space.use_local_collections or not space.show_object_viewport_mesh
        return filtered or space.region_3d.use_clip_planes, space.shading.type != "SOLID", screen in on_screen

    viewports = [(screen, area) for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"]
    return min(viewports, key=drawbacks, default=(None, None))[1]
