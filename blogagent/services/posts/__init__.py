"""Posts and their tags: editing, selecting, searching and counting."""
