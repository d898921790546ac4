"""Checks, backups, erasure, the queue of jobs, uploads and mock data."""
