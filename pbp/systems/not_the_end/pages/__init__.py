"""What the pages of Not the End show: offers, the round's steps, and the forms of both."""
