"""What the blog can do, as plain functions of a session, an actor and typed input.

Services never commit. Those that write run inside `changes.change`, which checks the actor's rights
on the rows that they touched, and records them.
"""
