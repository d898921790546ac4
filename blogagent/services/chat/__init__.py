"""Conversations with the agent, and what it is told."""
