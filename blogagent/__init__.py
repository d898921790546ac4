"""A self-hosted blog that you run by talking to it."""

__version__ = "0.1.0"
