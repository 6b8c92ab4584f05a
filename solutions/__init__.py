"""The notebooks' sources and the reference answers. Never shipped to students."""
