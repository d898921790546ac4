"""A small model that runs inside this process, on llama.cpp."""
