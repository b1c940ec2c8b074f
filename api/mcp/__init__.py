"""The MCP server. Its tools call the HTTP API, and so reach what their key reaches."""
