"""The agent. `turn.py` holds a whole turn."""
