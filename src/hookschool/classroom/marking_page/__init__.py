"""The page of `hookschool mark`."""
