"""The user's own armature with a body attached: read, measured and given properties."""
