"""The public site. `pages` says what each address shows, and `serving` answers requests."""
