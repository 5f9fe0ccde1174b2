"""Writing the mails that pbp sends, and handing them to a server."""
