"""Scripts that print the numbers of docs/validation.md."""
