"""What the pages show and offer of The End of the World."""
