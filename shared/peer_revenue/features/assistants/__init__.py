"""The site's answers for assistants: an MCP server, and /llms.txt."""

from peer_revenue.web.declaration import Feature, page, raw

FEATURE = Feature(
    site=[page("/llms.txt", "pages.llms_txt")],
    assistant=[
        raw("POST /mcp", "server.post"),
        raw("GET /mcp", "server.no_stream"),
        raw("DELETE /mcp", "server.no_stream"),
    ],
)
