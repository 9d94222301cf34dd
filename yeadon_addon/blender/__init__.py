"""The add-on. The only package that imports bpy."""
