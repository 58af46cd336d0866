"""UV maps."""

from typing import Annotated, Literal

from ..schema import Between
from .base import Extent, ObjectNames, Tool

Margin = Annotated[float, Between(0, 0.1), "Around each island, as a share of the texture."]
MapName = Annotated[str | None, "By default, the active one."]
Together = Annotated[bool, "The objects share one texture."]


class UvUnwrap(Tool, name="uv_unwrap", title="Unwrap UVs"):
    """Make or replace the UV map of meshes, of up to 1 million faces, and report its islands, coverage and stretch.

    `seams` needs edges marked with mesh_mark. Projections follow each object's own axes.
    """

    objects: ObjectNames
    method: Literal["smart", "seams", "cube", "cylinder", "sphere", "planar", "lightmap"] = "smart"
    angle: Annotated[float, Between(1, 89), "For smart: a lower one gives more islands and less stretch."] = 66
    margin: Margin = 0.005
    tile: Annotated[Extent | None, "Do not pack: a texture repeats at this real length."] = None
    together: Together = False
    uv_map: MapName = None


class UvPack(Tool, name="uv_pack", title="Pack UVs"):
    """Fit the UV islands that meshes have into the texture, without overlaps. Up to 1 million faces."""

    objects: ObjectNames
    margin: Margin = 0.005
    rotate: bool = True
    even: Annotated[bool, "First size each island by its real area."] = True
    together: Together = False
    uv_map: MapName = None
