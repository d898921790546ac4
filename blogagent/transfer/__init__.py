"""Bringing a blog in, comparing it with its source, and taking it out again."""
