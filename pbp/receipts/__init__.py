"""The frozen format of docs/receipts.md: entries, signing, chance and the audit."""
