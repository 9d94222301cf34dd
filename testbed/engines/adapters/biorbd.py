import numpy as np
from scipy.integrate import solve_ivp

from . import Base, link_record

_ROOT = {
    "pelvis_TransX": "pelvis_tx",
    "pelvis_TransY": "pelvis_ty",
    "pelvis_TransZ": "pelvis_tz",
    "pelvis_RotZ": "pelvis_heading",
    "pelvis_RotX": "pelvis_roll",
    "pelvis_RotY": "pelvis_pitch",
}


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        self.segments = {s.name().to_string(): s for s in self.model.segments()}
        self.names = [self._export_name(name.to_string()) for name in self.model.nameDof()]

    def _export_name(self, name):
        segment, _, part = name.partition("_Quat")
        if not part:
            return _ROOT.get(name, name.removesuffix("_RotX"))
        # A ball is named after its joint, and so is the marker at its center.
        (marker, *_) = (m for m in self.model.markers() if m.parent().to_string() == segment)
        return f"{marker.name().to_string().removesuffix('_center')}_q{part.lower()}"

    def place(self, coordinates):
        self.q = np.array([coordinates[name] for name in self.names])

    def links(self):
        records = {}
        for name, segment in self.segments.items():
            frame, own = self.model.globalJCS(self.q, name).to_array(), segment.characteristics()
            com, inertia = own.CoM().to_array(), own.inertia().to_array()
            records[name] = link_record(frame[:3, 3], frame[:3, :3], own.mass(), com, inertia)
        return records

    def limits(self):
        hinges = {
            name: self.segments[name].QRanges()[0] for name in self.names if name in self.segments
        }
        return {name: (limits.min(), limits.max()) for name, limits in hinges.items()}

    def vertex_counts(self):
        return {name: s.characteristics().mesh().nbVertex() for name, s in self.segments.items()}

    def fly(self, spin, rates, seconds):
        speeds = rates | dict(
            zip(("pelvis_roll", "pelvis_pitch", "pelvis_heading"), spin, strict=True)
        )

        def change(_, state):
            q, v = np.split(state, 2)
            return np.concatenate([v, self.model.ForwardDynamics(q, v, 0 * v).to_array()])

        start = np.concatenate([self.q, [speeds.get(name, 0.0) for name in self.names]])
        self.q = solve_ivp(change, (0, seconds), start, rtol=1e-7).y[: len(self.q), -1].copy()
