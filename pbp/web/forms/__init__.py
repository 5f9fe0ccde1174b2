"""Forms: from their fields to requests, and back again after a refusal."""
