"""How a small model reads a request: the tool first, then arguments that the request itself holds.

`words` splits the message, `mentions` finds what it could be naming, `routing` picks an intent,
`forms` says which arguments that intent may take from those mentions, `grammar` has the model choose
among them, and `calls` turns the choice into tool calls.
"""
