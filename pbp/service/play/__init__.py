"""Making moves: the one way in, and the only place where entries are signed."""
