"""Grade a whole class into a gradebook and a report."""
