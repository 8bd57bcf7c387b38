"""A run as a sequence diagram. Its text and its HTML are made from the same lanes and rows."""
