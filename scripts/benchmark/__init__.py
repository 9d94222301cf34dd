"""The timings of docs/speed.md."""
