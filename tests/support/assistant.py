"""The official MCP client, as an assistant would use it."""

import asyncio
import json

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


def converse(address, calls, mode="auto", **headers):
    """The list of tools, and each call's answer: parsed, or an error's sentence."""

    async def run():
        async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
            transport = streamable_http_client(f"{address}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                return await client.list_tools(), [await client.call_tool(*call) for call in calls]

    listed, results = asyncio.run(run())
    return listed, [
        one.content[0].text if one.is_error else json.loads(one.content[0].text) for one in results
    ]
