"""What a run may use. Its seconds are its own: time spent waiting for the machine is free."""

# For one step: from a prompt or a reply of the model to the next request, or the end.
PATIENCE = 6.0
# For a whole run, in multiples of its patience.
STEPS_OF_PATIENCE = 10
# By the wall clock, on top of that. Only a machine with next to nothing to spare gets there.
MAX_STARVED_SECONDS = 600.0

MAX_OUTPUT_BYTES = 2**20
MAX_PROCESSES = 100
MAX_MEMORY_BYTES = 1536 * 2**20
MAX_DISK_BYTES = 128 * 2**20
# With less room than this, a write may have failed.
MIN_FREE_BYTES = 8 * 2**20


def wall_limit(patience: float) -> float:
    return STEPS_OF_PATIENCE * patience + MAX_STARVED_SECONDS
