"""Read a notebook: its cells, their tags and the written answers. Nothing here runs code."""
