"""Predicting a lift from a cold start, beside SciPy's SLSQP on the same problem and start."""

from functools import cache
from time import perf_counter

from scripts.benchmark.timing import Case, Work
from testbed.lifting import cold_start, slsqp
from yeadon_addon.formats.scenarios import load_scenario, scenario_presets
from yeadon_addon.motion.lifting.prediction import NODES_PER_SPAN, SPANS, predict_lift


@cache
def _peer(preset):
    """Seconds and effort. It is slow, so it runs once."""
    scenario, start = load_scenario(preset), perf_counter()
    found = slsqp(*cold_start(scenario, SPANS, NODES_PER_SPAN[0]))
    assert found.success, found.message
    return perf_counter() - start, found.fun * scenario.duration


def cases():
    for preset in scenario_presets():
        scenario = load_scenario(preset)
        excess = predict_lift(scenario).effort / _peer(preset)[1] - 1
        yield Case(
            f"Predict the lift {preset} (effort {excess:+.2%} beside the peer's)",
            Work(lambda scenario=scenario: predict_lift(scenario)),
            Work(lambda preset=preset: _peer(preset)[0], name="SLSQP", times_itself=True),
            target="5 s; aim 1 s",
        )
