"""Meshes, convex shapes and polygons. Knows no anatomy."""
