"""Meshwright's MCP server."""
