"""`hookschool`, and `python -m hookschool`."""

import atexit
import gc


def main() -> None:
    # Searching what the imports make for garbage, then and at exit, is a fifth of the start-up.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from hookschool import cli

    cli.main()


if __name__ == "__main__":
    main()
