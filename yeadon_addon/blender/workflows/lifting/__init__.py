"""A lift in the scene: its objects, its task, and its predicted animation."""
