"""Sites that a generator builds from a folder of Markdown."""
