"""Checking the results in forum posts against the ledger, and writing the blocks to post. Pure."""
