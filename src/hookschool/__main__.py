"""`python -m hookschool`."""

from hookschool.cli import main

if __name__ == "__main__":
    main()
