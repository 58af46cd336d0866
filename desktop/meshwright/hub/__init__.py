"""MCP client connections."""
