"""Finding what is amiss in a topic's posts, and telling the narrator."""
