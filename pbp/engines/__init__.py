"""Splitting a forum's page or feed into posts, by a description of its software. No I/O."""
