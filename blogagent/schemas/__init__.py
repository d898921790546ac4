"""Typed inputs and outputs, shared by REST, the tools and the console."""
