"""How a small model reads a request: the intent first, then arguments that the request itself holds.

1. `words` and `mentions` make a `Scene`: the request with whatever in it could be a name, date or number.
2. `clauses` splits it if it holds several requests, and `routing` picks an intent for each.
3. That intent's form, in `intents`, says which of those values each argument may take.
4. `grammar` has the model choose among them, and the intent's plan turns the choice into tool calls.
"""
