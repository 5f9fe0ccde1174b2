"""What happens by the clock: the scheduler, the outbox, reminders and deadlines."""
