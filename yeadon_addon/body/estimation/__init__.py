"""Bodies from the little that is known of them, by a fit to the ANSUR II survey."""

from .estimate import Estimate, estimate, estimate_measurements
from .population import SEXES
from .sampling import sample_measurements

__all__ = ["SEXES", "Estimate", "estimate", "estimate_measurements", "sample_measurements"]
