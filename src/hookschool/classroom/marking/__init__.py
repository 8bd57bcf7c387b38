"""From answers to marks, and from marks to one score for each student."""
