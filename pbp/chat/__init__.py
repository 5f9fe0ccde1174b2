"""Announcing a game's moves in a chat room, by webhook."""
