"""Subscribers, coming in from other services and going out."""
