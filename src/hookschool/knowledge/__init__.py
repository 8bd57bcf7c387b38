"""What is known of Claude Code and of files. It imports only the standard library."""
