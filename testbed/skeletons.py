"""A made-up humanoid, and ways to disguise any skeleton without changing its body."""

import numpy as np
from scipy.spatial.transform import Rotation

from yeadon_addon.character.mapping import BoneMapping
from yeadon_addon.character.skeleton import Skeleton
from yeadon_addon.mechanics.transform import Transform

_MIDLINE = {
    "pelvis": (None, (0, 0.01, 0.96)),
    "spine_1": ("pelvis", (0, 0.02, 1.05)),
    "spine_2": ("spine_1", (0, 0.02, 1.18)),
    "spine_3": ("spine_2", (0, 0.02, 1.3)),
    "neck_1": ("spine_3", (0, 0.02, 1.48)),
    "head": ("neck_1", (0, 0, 1.57)),
}
_LEFT = {
    "clavicle": ("spine_3", (0.03, -0.02, 1.43)),
    "upper_arm": ("clavicle", (0.18, 0.01, 1.41)),
    "forearm": ("upper_arm", (0.46, 0.02, 1.41)),
    "hand": ("forearm", (0.72, 0.01, 1.41)),
    "thigh": ("pelvis", (0.09, 0, 0.92)),
    "shank": ("thigh", (0.1, -0.01, 0.5)),
    "foot": ("shank", (0.1, 0.02, 0.08)),
    "toes": ("foot", (0.1, -0.11, 0.02)),
}


class Sketched:
    """A skeleton that is easy to edit: `bones` holds each one's parent, head and tail by name."""

    def __init__(self, bones):
        self.bones = bones

    @classmethod
    def of(cls, skeleton):
        names = (*skeleton.names, None)
        rows = zip(skeleton.names, skeleton.parents, skeleton.heads, skeleton.tails, strict=True)
        return cls({name: [names[parent], head, tail] for name, parent, head, tail in rows})

    def head(self, name):
        return self.bones[name][1]

    def add(self, name, parent, head):
        self.bones[name] = [parent, np.array(head, dtype=float), np.add(head, (0, 0, 0.01))]

    def add_chain(self, name, parent, start, step, count):
        for number in range(count):
            self.add(f"{name}{number}", parent, np.add(start, np.multiply(step, number)))
            parent = f"{name}{number}"

    def split_before(self, child, name, share=0.5):
        """A new bone on the way from `child`'s parent to it."""
        parent = self.bones[child][0]
        self.add(name, parent, (1 - share) * self.head(parent) + share * self.head(child))
        self.bones[child][0] = name

    def family(self, name):
        members = [name]
        for member in members:
            members += [child for child, row in self.bones.items() if row[0] == member]
        return members

    def turn(self, name, degrees):
        """The bone and all below it, by a rotation vector about its head."""
        turn, pivot = Rotation.from_rotvec(degrees, degrees=True), self.head(name)
        for member in self.family(name):
            self.bones[member][1:] = turn.apply(np.array(self.bones[member][1:]) - pivot) + pivot

    def remove(self, name):
        for member in self.family(name):
            del self.bones[member]

    def skeleton(self, rename=lambda name: name, rng=None):
        """With `rng`, the bones' axes are random."""
        order = self.family(None)[1:]
        count = len(order)
        axes = Rotation.random(count, rng).as_matrix() if rng else None
        return Skeleton(
            tuple(map(rename, order)),
            tuple(order.index(p) if (p := self.bones[name][0]) else -1 for name in order),
            Transform.of(axes, [self.head(name) for name in order]),
            np.array([self.bones[name][2] for name in order]),
            np.ones(count, dtype=bool),
        )


def humanoid():
    """In a T-pose, with each bone named as its role."""
    sketch = Sketched({})
    for name, (parent, head) in _MIDLINE.items():
        sketch.add(name, parent, head)
    for side, sign in ("_l", 1), ("_r", -1):
        for name, (parent, head) in _LEFT.items():
            parent += side * (parent in _LEFT)
            sketch.add(name + side, parent, np.multiply(head, (sign, 1, 1)))
    return sketch


def humanoid_mapping():
    roles = ("pelvis", "head", *(name + side for name in _LEFT for side in ("_l", "_r")))
    chains = {"spine": ("spine_1", "spine_2", "spine_3"), "neck": ("neck_1",)}
    return BoneMapping({role: (role,) for role in roles} | chains)


def add_twist_bones(sketch, mapping, rng):
    """In the chain, or beside it."""
    in_chain = rng.random() < 0.5
    for kind in "forearm", "hand", "shank", "foot":
        share = rng.choice([0.3, 0.5, 0.66])
        for side in "_l", "_r":
            child = mapping[kind + side]
            parent = sketch.bones[child][0]
            sketch.split_before(child, f"{kind}_twist{side}", share)
            if not in_chain:
                sketch.bones[child][0] = parent


def add_extras(sketch, mapping, rng):
    """Some of what game rigs have: a root, IK targets, a tail, a braid, a skirt and wings."""
    pelvis, head, chest = mapping["pelvis"], mapping["head"], mapping.bones["spine"][-1]
    size = np.linalg.norm(sketch.head(head) - sketch.head(mapping["foot_l"])) / 1.5
    chosen = rng.random(6) < 0.5
    if chosen[0]:
        roots = [row for row in sketch.bones.values() if row[0] is None]
        sketch.add("master", None, sketch.head(pelvis) - (0, 0, 0.96 * size))
        for row in roots:
            row[0] = "master"
        for role in "foot_l", "foot_r", "hand_l", "hand_r":
            sketch.add(f"ik_{role}", "master", sketch.head(mapping[role]))
    chains = [
        (chosen[1], "tail", pelvis, (0, 0.1, -0.05), (0, 0.12, -0.06), 7),
        (chosen[2], "braid", head, (0, 0.1, 0.08), (0, 0.02, -0.1), 6),
        *(
            (chosen[3], f"skirt{x}", pelvis, (x, -0.08, 0), (x / 4, 0, -0.15), 4)
            for x in (-0.1, 0.1)
        ),
        *(
            (chosen[4], f"wing{x}", chest, (x, 0.12, 0), (4 * x, 0.1, 0.1), 5)
            for x in (-0.07, 0.07)
        ),
        (chosen[5], "grip", mapping["hand_r"], (-0.05, -0.03, -0.03), (0, 0, 0), 1),
    ]
    for is_wanted, name, parent, start, step, count in chains:
        if is_wanted:
            start = sketch.head(parent) + np.multiply(start, size)
            sketch.add_chain(name, parent, start, np.multiply(step, size), count)


def lower_arms(sketch, mapping, rng):
    """To anywhere from a T-pose to hanging, with the elbows bent a little."""
    drop, bend = rng.uniform(0, 88), rng.uniform(0, 35)
    for side, sign in ("_l", 1), ("_r", -1):
        x, _, z = sketch.head(mapping["forearm" + side]) - sketch.head(mapping["upper_arm" + side])
        sketch.turn(
            mapping["upper_arm" + side], (0, sign * (drop + np.degrees(np.arctan2(z, abs(x)))), 0)
        )
        sketch.turn(mapping["forearm" + side], (-bend, 0, 0))


def disguised(skeleton, mapping, seed):
    """The skeleton with meaningless names, and the original's name for each of them."""
    rng = np.random.default_rng(seed)
    sketch = Sketched.of(skeleton)
    for change in add_twist_bones, add_extras, lower_arms:
        if rng.random() < 0.7:
            change(sketch, mapping, rng)
    has_toes = "toes_l" in mapping
    for row in sketch.bones.values() if has_toes else ():
        row[2] = row[1] + rng.normal(size=3) * np.ptp(skeleton.heads) / 20
    sketch.bones = {name: sketch.bones[name] for name in rng.permutation(list(sketch.bones))}
    aliases = {name: f"node{number}" for number, name in enumerate(sketch.bones)}
    result = sketch.skeleton(aliases.get, rng).scaled(10 ** rng.uniform(-2, 2))
    if has_toes:  # which tell the front
        result = result.turned(Rotation.random(None, rng).as_matrix())
    return result, {alias: str(name) for name, alias in aliases.items()}
