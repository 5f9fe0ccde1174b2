"""The receipt format of docs/receipts.md: signing, chance, paste forms, the check and the audit."""
