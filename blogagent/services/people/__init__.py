"""People: accounts, roles, credentials and signing in."""
