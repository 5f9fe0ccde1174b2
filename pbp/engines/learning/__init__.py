"""Learning an unknown board's layout from one page, and the words of one post on it."""
