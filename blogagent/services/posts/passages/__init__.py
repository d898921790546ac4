"""Search by meaning: posts as passages, their vectors, and what is built on those."""
