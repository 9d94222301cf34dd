"""What a .blend file holds for us, and access to Blender's own data."""
