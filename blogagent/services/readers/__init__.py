"""Subscribers, mailings, comments and views."""
