"""Who is at the table: starting a thread, its seats, and people's addresses."""
