"""Learning a board that no description fits, and asking the narrator whether it is read rightly."""
