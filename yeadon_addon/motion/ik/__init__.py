"""Inverse kinematics: joint motion from where the links should be."""
