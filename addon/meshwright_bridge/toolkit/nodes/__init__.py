"""Node graphs of any kind, and ready-made Geometry Nodes."""

from .copies import geonode_along_curve, geonode_array, geonode_scatter
from .editing import node_edit, node_group_create, node_inspect
from .modifier import geonode_inspect, geonode_realize, geonode_set
from .shaping import geonode_deform, geonode_sweep

__all__ = [
    "geonode_along_curve",
    "geonode_array",
    "geonode_deform",
    "geonode_inspect",
    "geonode_realize",
    "geonode_scatter",
    "geonode_set",
    "geonode_sweep",
    "node_edit",
    "node_group_create",
    "node_inspect",
]
