"""Making, selecting and editing meshes."""

from .creating import mesh_from_data, mesh_primitive
from .cutting import mesh_bisect, mesh_delete, mesh_separate, mesh_split
from .growing import mesh_bevel, mesh_extrude, mesh_inset, mesh_loop_cut, mesh_subdivide
from .joining import mesh_bridge, mesh_convert_faces, mesh_fill, mesh_merge
from .knife import mesh_knife_project
from .marking import mesh_find, mesh_mark, mesh_select, mesh_shade
from .moving import mesh_edge_slide, mesh_flatten, mesh_shrinkwrap, mesh_transform
from .rebuilding import mesh_boolean, mesh_decimate
from .repairing import mesh_repair

__all__ = [
    "mesh_bevel",
    "mesh_bisect",
    "mesh_boolean",
    "mesh_bridge",
    "mesh_convert_faces",
    "mesh_decimate",
    "mesh_delete",
    "mesh_edge_slide",
    "mesh_extrude",
    "mesh_fill",
    "mesh_find",
    "mesh_flatten",
    "mesh_from_data",
    "mesh_inset",
    "mesh_knife_project",
    "mesh_loop_cut",
    "mesh_mark",
    "mesh_merge",
    "mesh_primitive",
    "mesh_repair",
    "mesh_select",
    "mesh_separate",
    "mesh_shade",
    "mesh_shrinkwrap",
    "mesh_split",
    "mesh_subdivide",
    "mesh_transform",
]
