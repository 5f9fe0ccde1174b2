"""The door for mail: reminders out, and moves by reply in."""
