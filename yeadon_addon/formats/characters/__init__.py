"""Looks into character files before Blender imports them, for what its importers pass over."""
