"""The forms and summaries that the web pages show for The End of the World."""
