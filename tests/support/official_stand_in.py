"""Stands in for Blender's official pieces. Run as a program it is their MCP server, and `ADDON` is their add-on."""

import json
import os
import socket

ADDON = """
import json, socket, traceback
listener = socket.create_server(('127.0.0.1', {port}))
listener.setblocking(False)
asked = []
def answer():
    try:
        connection = listener.accept()[0]
    except OSError:
        return 0.01 if listener.fileno() >= 0 else None
    with connection:
        data, variables = b'', dict(result=dict())
        while not data.endswith(bytes(1)):
            data += connection.recv(65536) or bytes(1)
        try:
            asked.append(json.loads(data[:-1])['code'])
            exec(asked[-1], variables)
            reply = dict(status='ok', result=variables['result'])
        except Exception:
            reply = dict(status='error', message=traceback.format_exc())
        connection.sendall(json.dumps(reply).encode() + bytes(1))
    return 0.01
bpy.app.timers.register(answer, persistent=True)
"""
_SUMMARY = """
import bpy
def listed(each):
    objects = [dict(name=item.name, type=item.type, parent=item.parent and item.parent.name, selected=item.select_get(),
                    visible=item.visible_get(), hide_viewport=item.hide_get()) for item in each.objects]
    children = list(map(listed, each.children))
    return dict(name=each.name, exclude=False, hide_viewport=False, objects=objects, children=children)
result = dict(status='ok', active_object=None, object_mode=None, collections=[listed(bpy.context.scene.collection)])
"""


def execute(port, code, **more):
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(json.dumps({"type": "execute", "code": code, "strict_json": True} | more).encode() + b"\0")
        return json.loads(connection.makefile("rb").read().rstrip(b"\0"))


def serve(port):
    from mcp.server.mcpserver import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("official", log_level=None)

    @server.tool()
    def execute_blender_code(code: str) -> dict[str, object]:
        return execute(port, code)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_objects_summary() -> dict[str, object]:
        return execute(port, _SUMMARY)

    @server.tool()
    def jump_to_view3d_object_by_name(name: str) -> dict[str, object]:
        return execute(port, f"import bpy\nbpy.context.view_layer.objects.active = bpy.data.objects[{name!r}]")

    server.run()


if __name__ == "__main__":
    serve(int(os.environ["BLENDER_MCP_PORT"]))
