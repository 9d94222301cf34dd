"""Write the percentile bodies to presets/bodies.

python -m scripts.dev.make_body_presets
"""

from dataclasses import replace

from yeadon_addon.body.estimation import SEXES, percentile_body
from yeadon_addon.formats.measurements import write_measurements
from yeadon_addon.resources import presets_folder

PERCENTILES = {"_5th": 5, "": 50, "_95th": 95}


def body_presets():
    return [
        replace(percentile_body(sex, percentile), name=sex + suffix)
        for sex in SEXES
        for suffix, percentile in PERCENTILES.items()
    ]


if __name__ == "__main__":
    for preset in body_presets():
        write_measurements(preset, presets_folder() / "bodies" / f"{preset.name}.txt")
