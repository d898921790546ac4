"""Mail: the server, and single mails that wait to be sent."""
