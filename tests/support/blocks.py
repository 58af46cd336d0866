"""Scenes built of boxes, and where their objects end up."""

import pytest

_HELPERS = """
import bmesh
import numpy as np
from mathutils import Matrix, Vector

def the(name):
    return bpy.data.objects[name]

def block(name, *boxes, parent=None, **settings):
    '''Each box is a low corner and a high one.'''
    mesh, built = bpy.data.meshes.new(name), bmesh.new()
    for low, high in np.array(boxes or [((-1, -1, -1), (1, 1, 1))], float):
        bmesh.ops.create_cube(built, size=1, matrix=Matrix.LocRotScale((low + high) / 2, None, high - low))
    built.to_mesh(mesh)
    item = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(item)
    item.parent = parent
    for key, value in settings.items():
        setattr(item, key, value)
    return item

def edit(item):
    bpy.context.view_layer.update()
    item.select_set(True)
    bpy.context.view_layer.objects.active = item
    bpy.ops.object.mode_set(mode='EDIT')

def shown(name):
    return the(name).evaluated_get(bpy.context.evaluated_depsgraph_get())

def span(name):
    points = np.array([shown(name).matrix_world @ each.co for each in shown(name).to_mesh().vertices])
    return [*points.min(axis=0), *points.max(axis=0)]
"""


def build(kit, code):
    kit.run(f"{_HELPERS}\n{code}")


def span(kit, name):
    """The low corner and then the high one, in the world."""
    return kit.value(f"span({name!r})")


def about(value, within=1e-3):
    return pytest.approx(value, abs=within)
