"""`blogagent eval`: how often a request to the configured model ends in the right database."""
