"""The host's end: the server, what it stores and its pages."""
