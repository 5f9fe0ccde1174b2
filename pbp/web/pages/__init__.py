"""The pages, and what can be downloaded from them."""
