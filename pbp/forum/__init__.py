"""Reading a game's forum topics politely, and posting answers in them."""
