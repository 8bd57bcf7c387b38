"""Each family's own criteria again, on inputs that follow from the assignment's secret.

The inputs are of the kinds that the shown check has, so an answer that keeps to the task passes.
"""
