"""What Blender has moved or renamed beyond guessing. An entry is used only once the old form has failed."""

SOCKETS = {
    "Clearcoat": "Coat Weight",
    "Clearcoat Roughness": "Coat Roughness",
    "Clearcoat Normal": "Coat Normal",
    "Emission": "Emission Color",
    "Fac": "Factor",
    "Factor": "Fac",
    "Sheen": "Sheen Weight",
    "Specular": "Specular IOR Level",
    "Subsurface": "Subsurface Weight",
    "Transmission": "Transmission Weight",
}

OPERATORS = {
    "export_scene.obj": "wm.obj_export",
    "import_scene.obj": "wm.obj_import",
    "export_mesh.stl": "wm.stl_export",
    "import_mesh.stl": "wm.stl_import",
    "export_mesh.ply": "wm.ply_export",
    "import_mesh.ply": "wm.ply_import",
}

NODES = {
    "ShaderNodeTexMusgrave": "ShaderNodeTexNoise",
    "ShaderNodeSeparateRGB": "ShaderNodeSeparateColor",
    "ShaderNodeCombineRGB": "ShaderNodeCombineColor",
    "ShaderNodeColorRamp": "ShaderNodeValToRGB",
    "CompositorNodeComposite": "NodeGroupOutput",
}

_CURVES = (
    "An action's curves are in its layers: `[curve for layer in action.layers for strip in layer.strips "
    "for bag in strip.channelbags for curve in bag.fcurves]`. To make them, use `keyframe_insert`."
)
_SMOOTH = "Use `mesh.shade_smooth()` and then `mesh.set_sharp_from_angle(angle=math.radians(30))`."
_INTERFACE = "Use `tree.interface.new_socket(name, in_out='INPUT', socket_type='NodeSocketFloat')`, or 'OUTPUT'."

ATTRIBUTES = {
    ("Action", "fcurves"): _CURVES,
    ("Action", "groups"): _CURVES,
    ("Scene", "node_tree"): (
        "The compositor is a node group: `scene.compositing_node_group = bpy.data.node_groups.new(name, "
        "'CompositorNodeTree')`. It ends in a NodeGroupOutput, with a colour socket made in its `interface`."
    ),
    ("Mesh", "use_auto_smooth"): _SMOOTH,
    ("Mesh", "auto_smooth_angle"): _SMOOTH,
    ("NodeTree", "inputs"): _INTERFACE,
    ("NodeTree", "outputs"): _INTERFACE,
    ("Material", "shadow_method"): "It is gone. Set `visible_shadow` on the object.",
    ("SceneEEVEE", "use_bloom"): "It is gone. Use a Glare node in the compositor.",
    ("SceneEEVEE", "use_ssr"): "Use `use_raytracing`.",
    ("SceneEEVEE", "use_gtao"): "Use `use_raytracing` and `use_fast_gi`.",
    ("Armature", "layers"): "Use `armature.collections`.",
    ("Bone", "select"): "Set `select` on the pose bone.",
}
