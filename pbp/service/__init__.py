"""The use cases, each in one transaction. Every door calls these, and none holds a rule."""
