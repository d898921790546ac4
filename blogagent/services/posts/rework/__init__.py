"""A model's work on each of many posts. Nothing here calls the model: `jobs/rework.py` does."""
