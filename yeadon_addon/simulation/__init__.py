"""A subject as physics engines see it, whatever their file format."""
