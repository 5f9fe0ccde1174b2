"""Turning facts and messages into a language's words, and cleaning people's own. Pure."""
