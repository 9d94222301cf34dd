"""What a button and a command both do."""
