"""Comparing the rows in posts with the ledger, and writing the block that has them. Pure."""
