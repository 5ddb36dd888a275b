"""The official MCP client, as an assistant would use it."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


def in_a_thread(call, *arguments):
    """For what starts an event loop. Once a browser is open, Playwright's is running in this thread."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call, *arguments).result()


def converse(address, calls, mode="auto", **headers):
    """The list of tools, and each call's answer: parsed, or an error's sentence."""

    async def run():
        async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
            transport = streamable_http_client(f"{address}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                return await client.list_tools(), [await client.call_tool(*call) for call in calls]

    listed, results = in_a_thread(asyncio.run, run())
    return listed, [
        one.content[0].text if one.is_error else json.loads(one.content[0].text) for one in results
    ]
