"""The channel to chat rooms, by webhook."""
