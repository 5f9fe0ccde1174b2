"""The forum channel: reading a game's topics as a good guest, and answering in them."""
