"""The learner's side of a workshop's board. `check` imports none of it until they join one."""
