"""The forms and previews that the web pages show for plain dice."""
