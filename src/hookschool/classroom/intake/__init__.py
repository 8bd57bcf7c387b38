"""Read what students hand in."""
