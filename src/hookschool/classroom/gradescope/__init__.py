"""Build Gradescope's autograder, and be it."""
