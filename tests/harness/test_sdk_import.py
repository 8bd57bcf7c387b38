"""A program gets the SDK without waiting for `mcp`, and all of it as soon as it needs that."""

import ast
import re
from pathlib import Path

import pytest

from hookschool.harness import Call, Shell, claude_binary
from hookschool.harness.worker.sdk_tap.mcp_on_demand import NEED_MCP, PUT_OFF, SDK, USERS
from support import play

SDK_FOLDER = claude_binary().parents[1]
USES_A_SERVER = """
import asyncio, sys
from claude_agent_sdk import ClaudeAgentOptions, query
assert "mcp" not in sys.modules
{server}

async def main():
    options = ClaudeAgentOptions(mcp_servers={{"sums": server}}, allowed_tools=["mcp__sums__add"])
    async for _ in query(prompt="Go.", options=options):
        pass

asyncio.run(main())
"""
THE_SDKS = """
from claude_agent_sdk import ToolAnnotations, create_sdk_mcp_server, tool

@tool("add", "Add one.", {"to": int}, annotations=ToolAnnotations(read_only_hint=True))
async def add(given):
    return {"content": [{"type": "text", "text": f"It is {given['to'] + 1}."}]}

server = create_sdk_mcp_server("sums", tools=[add])
"""
BUILT_BY_HAND = """
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool

async def tools(context, given):
    return ListToolsResult(tools=[Tool(name="add", input_schema={"type": "object"})])

async def call(context, given):
    return CallToolResult(content=[TextContent(text=f"It is {given.arguments['to'] + 1}.")])

instance = Server("sums", on_list_tools=tools, on_call_tool=call)
server = {"type": "sdk", "name": "sums", "instance": instance}
"""


@pytest.mark.parametrize("server", [THE_SDKS, BUILT_BY_HAND], ids=["the SDK's", "by hand"])
def test_a_program_with_tools_of_its_own_gets_the_real_mcp(server):
    files = {"agent.py": USES_A_SERVER.format(server=server)}
    run = play(files, Shell("python3 agent.py"), Call("mcp__sums__add", {"to": 41}))
    assert (run.shells[0].stderr, [call.result for call in run.calls]) == ("", ["It is 42."])


@pytest.mark.parametrize(
    "imports",
    [
        "import mcp, claude_agent_sdk as sdk",
        "import jsonschema, claude_agent_sdk as sdk",
        "import claude_agent_sdk as sdk; from claude_agent_sdk import *",
        "import claude_agent_sdk as sdk; assert not hasattr(sdk, 'misspelt')",
    ],
)
def test_no_blank_is_left_however_it_is_imported(imports):
    program = f"""{imports}
import sys, jsonschema, mcp.types
assert issubclass(sdk.ToolAnnotations, mcp.types.ToolAnnotations)
modules = [vars(module) for name, module in sys.modules.items() if name.startswith(sdk.__name__)]
print([name for each in modules for name, value in each.items() if "mcp_on_demand" in repr(value)])
"""
    shell = play({"agent.py": program}, Shell("python3 agent.py")).shells[0]
    assert (shell.stderr, shell.stdout) == ("", "[]\n")


def module_name(path: Path):
    return ".".join(path.relative_to(SDK_FOLDER.parent).with_suffix("").parts)


def test_the_lists_fit_the_pinned_sdk():
    imported = re.compile(r"^(?:from|import) ((?:mcp|jsonschema)\b[\w.]*)", re.MULTILINE)
    found = {module_name(p): imported.findall(p.read_text()) for p in SDK_FOLDER.rglob("*.py")}
    users = {name.removesuffix(".__init__") for name, modules in found.items() if modules}
    assert users == set(USERS)
    assert {module for modules in found.values() for module in modules} <= set(PUT_OFF)

    needs = re.compile(r"Mcp(ToolAnnotations)|\b(CallToolResult|Tool\.|jsonschema|build_tool_s)")
    public = [
        node.name
        for node in ast.parse((SDK_FOLDER / "__init__.py").read_text()).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and not node.name.startswith("_")
        and needs.search(ast.unparse(node))
    ]
    assert (sorted(public), SDK) == (sorted(NEED_MCP), SDK_FOLDER.name)
