"""What is stored, and the database that holds it."""
