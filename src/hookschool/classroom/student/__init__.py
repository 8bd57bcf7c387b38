"""The student's side: open a handout, and hand work in."""
