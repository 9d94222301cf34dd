"""The JSON texts that a .blend file keeps. Their field names never change."""
