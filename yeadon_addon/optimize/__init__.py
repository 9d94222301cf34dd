"""Numerical solvers, splines and automatic derivatives. Knows no bodies."""
