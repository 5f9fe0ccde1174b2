"""What a host's operator does: backups, keys, transfers, rebuilding and taking down."""
