"""Raw evidence from a worker, and how it becomes a record."""
