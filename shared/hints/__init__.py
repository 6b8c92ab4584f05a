"""Explain why an answer is wrong. Nothing here changes a score."""
