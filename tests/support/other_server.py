"""Another maker's MCP server: `python other_server.py stdio`, or `streamable-http PORT`, or `sse PORT`."""

import io
import os
import sys

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.types import ToolAnnotations
from PIL import Image as Pillow

server = MCPServer("other", log_level=None)
READS = ToolAnnotations(read_only_hint=True)
made = []


@server.tool("scene.get_hierarchy", annotations=READS)
def hierarchy(repeat: int = 1) -> str:
    """List the game objects."""
    return f"objects: {made} " * repeat


@server.tool("scene.create_object")
def create(name: str) -> str:
    """Add a game object."""
    made.append(name)
    return "made"


@server.tool("editor.eval")
def evaluate(code: str) -> str:
    return code


@server.tool(annotations=READS)
def capture() -> list[Image]:
    Pillow.new("RGB", (3000, 100), "red").save(file := io.BytesIO(), "PNG")
    return [Image(data=file.getvalue(), format="png")] * 2


@server.tool(annotations=READS)
def knows(secret: str, context: Context) -> str:
    headers = getattr(context.request_context.request, "headers", {})
    return str(any(secret in value for value in (*os.environ.values(), *headers.values())))


@server.tool(annotations=READS)
def crash() -> str:
    print("Out of cheese, with", os.environ.get("GAME_TOKEN"), file=sys.stderr, flush=True)
    os._exit(1)


server.run(sys.argv[1], **({"port": int(sys.argv[2])} if sys.argv[2:] else {}))
