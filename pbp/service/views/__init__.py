"""Reading a thread: views, history, blocks to paste, and the check."""
