"""The actions that every game has, whatever its system."""
