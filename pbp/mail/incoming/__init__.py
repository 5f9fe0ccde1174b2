"""Taking in mail: fetching it, and playing the move or post that a reply holds."""
