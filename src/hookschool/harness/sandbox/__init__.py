"""A policy says what a run may reach, and a back end holds it to that."""
