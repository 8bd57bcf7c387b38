"""One module per exercise: its task, hints and criteria."""
