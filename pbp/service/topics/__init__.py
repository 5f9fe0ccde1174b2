"""What the host knows of a game's forum: topics, posts, authors and alerts."""
