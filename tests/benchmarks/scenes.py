"""Scripts that build the scenes to time. In each, the object named `Subject` is the one to edit."""

CUBES = """
bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, 0.25))
bpy.context.object.name = 'Subject'
mesh, side = bpy.context.object.data, round({count} ** 0.5)
for n in range(1, {count}):
    cube = bpy.data.objects.new(f'Cube {{n:06}}', mesh)
    cube.location = (n % side, n // side, 0.25)
    bpy.context.scene.collection.objects.link(cube)
"""
HEAVY_MESH = """
bpy.ops.mesh.primitive_grid_add(x_subdivisions=2000, y_subdivisions=1000, size=10)
"""
INSTANCES = """
bpy.ops.mesh.primitive_grid_add(x_subdivisions=999, y_subdivisions=999, size=100)
nodes = bpy.data.node_groups.new('Scatter', 'GeometryNodeTree')
for side in ('INPUT', 'OUTPUT'):
    nodes.interface.new_socket('Geometry', in_out=side, socket_type='NodeSocketGeometry')
kinds = ('NodeGroupInput', 'GeometryNodeMeshCube', 'GeometryNodeInstanceOnPoints', 'NodeGroupOutput')
ground, pebble, scatter, output = map(nodes.nodes.new, kinds)
pebble.inputs['Size'].default_value = (0.05, 0.05, 0.05)
nodes.links.new(ground.outputs[0], scatter.inputs['Points'])
nodes.links.new(pebble.outputs[0], scatter.inputs['Instance'])
nodes.links.new(scatter.outputs[0], output.inputs[0])
bpy.context.object.modifiers.new('Scatter', 'NODES').node_group = nodes
"""
CHAIN = """
parent = None
for n in range(1000):
    link = bpy.data.objects.new(f'Link {n}', mesh)
    link.parent, link.location = parent, (0.4, 0, 0) if parent else (0, -2, 0.25)
    bpy.context.scene.collection.objects.link(link)
    parent = link
"""
MOVE = "bpy.data.objects['Subject'].location.x += 0.001"
READ = "result = {'objects': len(bpy.data.objects)}"


def cubes(count):
    return CUBES.format(count=count)


def afresh(code):
    return f"bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])\n{code}"


WIDE = {
    "10 objects": cubes(10),
    "10,000 objects": cubes(10_000),
    "100,000 objects": cubes(100_000),
    "2 million faces": cubes(10) + HEAVY_MESH,
    "1 million instances": cubes(10) + INSTANCES,
    "1,000 parents deep": cubes(10) + CHAIN,
}
