"""The rules of Not the End at a table, built on `hexsys`."""
