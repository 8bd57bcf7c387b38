"""What runs beside Claude Code, in a process of its own."""
