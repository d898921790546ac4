"""Putting what any reader has read into this blog."""
