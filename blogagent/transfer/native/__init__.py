"""blogagent's own export folder: writing it, and reading it back."""
