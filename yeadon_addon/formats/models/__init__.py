"""Models for physics engines: one writer for each format."""
