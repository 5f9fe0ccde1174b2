"""An assistant for role-playing games played by forum post and by email."""

__version__ = "1.0.0"
