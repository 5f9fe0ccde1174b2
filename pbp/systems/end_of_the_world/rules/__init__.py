"""The rules of The End of the World."""
