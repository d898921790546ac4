"""A self-hosted blog that you run by talking to it."""
