"""Baking."""

from typing import Annotated, Literal

from ..schema import Between
from .base import Extent, FilePath, ObjectName, ObjectNames, Tool

Map = Literal[
    "colour", "roughness", "metallic", "normal", "emission", "alpha", "ao", "curvature", "edges", "cavity", "height",
    "object_normal", "lighting", "material_id", "object_id", "face_set_id",
]  # fmt: skip
Samples = Annotated[int, Between(1, 1024), "For the maps that are noisy: ao, curvature, edges, cavity and lighting."]
Surroundings = Annotated[bool, "Other objects shade `ao` too. They always shade `lighting`."]


class BakeMaps(Tool, name="bake_maps", title="Bake textures"):
    """Bake a mesh's materials or shape to images, or the detail of high-poly sources or a Multires onto it.

    The images are packed into the file, and a UV map is added if there is no fit one. Blender is busy meanwhile, so
    pixels times samples, over all maps, may be at most 1,000,000,000. `height` needs `sources` or `multires`.
    """

    object: ObjectName
    maps: tuple[Map, ...] = ("colour", "roughness", "metallic", "normal")
    size: Annotated[int, Between(16, 4096), "Pixels."] = 1024
    sources: Annotated[ObjectNames, "High-poly objects in the same place, to take it all from."] = ()
    multires: Annotated[bool, "Take it from the top level of the object's Multires, for the base mesh."] = False
    reach: Annotated[Extent, "How far the sources' surface may be from the object's. By default, measured."] | None = (
        None
    )
    folder: Annotated[FilePath, "Also write them there, as PNG."] = ""
    replace: Annotated[bool, "Replace files of the same name."] = False
    use: Annotated[bool, "Dress it in a new PBR material of the images. Its old materials stay in the file."] = False
    uv_map: Annotated[str, "Use this one as it is, even if it overlaps."] = ""
    margin: Annotated[int, Between(0, 64), "Pixels around each island."] = 8
    samples: Samples = 16
    surroundings: Surroundings = False


class BakeVertexColours(Tool, name="bake_vertex_colours", title="Bake to vertex colours"):
    """Bake colour, occlusion, lighting or another map into a new colour attribute of a mesh. It needs no UVs."""

    object: ObjectName
    map: Literal[
        "colour", "roughness", "metallic", "emission", "alpha", "ao", "curvature", "edges", "cavity", "object_normal",
        "lighting",
    ] = "colour"  # fmt: skip
    name: str = "Baked"
    samples: Samples = 64
    surroundings: Surroundings = False
