"""Import the SDK without `mcp`, which takes most of its time, until a program needs that.

The SDK's modules that use `mcp` first get blanks. They are run again once the real one is there.
"""

import sys
from collections.abc import Callable
from importlib import import_module, reload
from types import ModuleType

SDK = "claude_agent_sdk"
# These three fit the pinned SDK, and a test holds them to it.
PUT_OFF = (
    *("jsonschema", "mcp", "mcp.types", "mcp.server"),
    *("mcp.shared", "mcp.shared.memory", "mcp.shared.message"),
)
USERS = (f"{SDK}._internal._mcp_compat", f"{SDK}._internal.sdk_mcp_bridge", SDK)
NEED_MCP = ("SdkMcpTool", "ToolAnnotations", "create_sdk_mcp_server", "tool")


class _Blank:
    def __init_subclass__(cls, **options: object) -> None:
        pass


class _BlankModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return sys.modules.get(f"{self.__name__}.{name}", _Blank)


def execute_sdk(execute: Callable[[ModuleType], None], sdk: ModuleType) -> None:
    if "mcp" in sys.modules:
        execute(sdk)
        return
    blanks = {name: _BlankModule(name) for name in PUT_OFF if name not in sys.modules}
    sys.modules.update(blanks)
    try:
        execute(sdk)
    finally:
        for name in blanks:
            del sys.modules[name]
    for name in NEED_MCP:
        delattr(sdk, name)
    vars(sdk)["__getattr__"] = _missing_from_sdk


def execute_mcp(execute: Callable[[ModuleType], None], mcp: ModuleType) -> None:
    execute(mcp)
    _complete_sdk()


def _missing_from_sdk(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(f"module {SDK!r} has no attribute {name!r}")
    _complete_sdk()
    return getattr(sys.modules[SDK], name)


def _complete_sdk() -> None:
    if SDK in sys.modules and vars(sys.modules[SDK]).pop("__getattr__", None):
        import_module("mcp")
        for name in USERS:
            reload(sys.modules[name])
