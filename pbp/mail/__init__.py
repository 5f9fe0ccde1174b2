"""Playing by mail: reminders go out, and moves come in by reply."""
