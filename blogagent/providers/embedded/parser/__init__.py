"""A small model, fine-tuned on the tools' examples, that turns a request into calls."""
