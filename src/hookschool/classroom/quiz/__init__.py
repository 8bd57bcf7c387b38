"""A quiz on each student's own code, whose key comes from real runs of it."""
