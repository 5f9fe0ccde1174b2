"""An assistant for role-playing games played by forum post and by email."""
