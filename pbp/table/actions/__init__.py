"""The actions that every thread has, whatever its game."""
