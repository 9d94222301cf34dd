"""Shapes and text over a figure: plain data first, which the viewport or a canvas then draws."""
