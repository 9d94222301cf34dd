"""From a figure's animation to a motion, and back."""
