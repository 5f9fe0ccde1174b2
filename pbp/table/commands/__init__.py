"""Reading slash commands, and the commands that every game has."""
