"""`hookschool`, and `python -m hookschool`."""

import atexit
import gc


def main() -> None:
    gc.disable()  # until the command is loaded. Its imports leave no garbage worth a search
    atexit.register(gc.freeze)  # nor is there any point in one at the end
    from hookschool import cli

    cli.main()


if __name__ == "__main__":
    main()
