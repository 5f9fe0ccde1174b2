"""Running the commands in a topic's posts, and answering them there."""
