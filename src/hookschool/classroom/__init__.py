"""Hand work in, grade a class, and build the Gradescope autograder."""
