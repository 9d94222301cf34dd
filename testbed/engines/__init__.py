"""Real physics engines, each in a process of its own, loaded by the lines in docs/engines.md."""
