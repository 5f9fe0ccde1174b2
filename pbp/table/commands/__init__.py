"""Slash commands: reading a message, picking a command's words apart, and the table's own."""
