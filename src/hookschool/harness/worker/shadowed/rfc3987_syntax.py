"""Hides an optional package that Jupyter installs, from the Python programs of a run.

The SDK and `mcp` import jsonschema, which imports this if it can. That takes over a second, to
build a checker for a format that neither of them uses.
"""

raise ImportError("rfc3987_syntax is not available in a run")
