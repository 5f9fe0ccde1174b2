"""Plays games on a scratch host, and keeps their ledgers for later releases to replay.

    python -m tests.recording OUT [PART ...]

To record an older release, copy this package into the `tests` of its checkout, and run it there.
A later release refuses much of the parts `faulty`, `unreadable` and `mid-game`: leave them out.
"""
