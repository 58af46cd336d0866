"""Measuring a mesh in Blender, in world space."""

from types import SimpleNamespace

from .sessions import add

EDITING_ANOTHER = add("Other") + "\nbpy.ops.object.mode_set(mode='EDIT')"
_MEASURE = """
item, bm = bpy.data.objects[{name!r}], bmesh.new()
bm.from_object(item, bpy.context.evaluated_depsgraph_get())
bm.transform(item.matrix_world)
axes = list(zip(*(vertex.co for vertex in bm.verts)))
result = dict(
    vertices=len(bm.verts), edges=len(bm.edges), faces=len(bm.faces),
    volume=round(bm.calc_volume(signed=True) * (-1 if item.matrix_world.is_negative else 1), 4),
    area=round(sum(face.calc_area() for face in bm.faces), 4),
    solid=all(edge.is_contiguous for edge in bm.edges),
    low=[round(min(axis), 4) for axis in axes], high=[round(max(axis), 4) for axis in axes],
    size=[round(max(axis) - min(axis), 4) for axis in axes],
)
"""


def measured(kit, name):
    return SimpleNamespace(**kit.run(_MEASURE.format(name=name)))
