"""Taking in the posts that were read from a topic: what they show, and whose turns they take."""
