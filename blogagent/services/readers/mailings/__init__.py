"""Newsletters: a post as mail, asking to send it, and who has been sent it."""
