"""Reading a post as its reader sees it, and writing for each kind of forum. No I/O."""
