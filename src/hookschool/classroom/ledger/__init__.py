"""What `grade` keeps between runs, and how a new run joins it."""
