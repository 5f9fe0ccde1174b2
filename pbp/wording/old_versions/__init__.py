"""What only the ledgers of rules 1 and 2 need. Audits replay through it, so it must not change."""
