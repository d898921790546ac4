"""Comments: how they arrive, who moderates them, and what readers are shown."""
