"""What the command line does with Blender: whole files and renders, without a window."""
