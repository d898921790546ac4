"""Checks, backups, erasure and mock data."""
