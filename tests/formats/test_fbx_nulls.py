"""Null objects become bones in the forms of FBX that Blender cannot write."""

import pytest

from testbed.skeletons import humanoid
from yeadon_addon.formats.characters.fbx import with_nulls_as_bones

JOINTS = list(humanoid().bones)


def as_ascii(kinds):
    nodes = (f'Model: 7, "Model::{name}", "{kind}" {{\n}}\n' for name, kind in kinds.items())
    return ("; FBX 7.3.0 project file\n" + "".join(nodes)).encode()


def as_old_binary(kinds):
    def text(value):
        return b"S" + len(value).to_bytes(4, "little") + value.encode()

    nodes = (b"Model" + text(f"{name}\0\1Model") + text(kind) for name, kind in kinds.items())
    return b"Kaydara FBX Binary  \0\x1a\0" + (6100).to_bytes(4, "little") + b"".join(nodes)


@pytest.mark.parametrize("form", [as_ascii, as_old_binary])
def test_joints_become_bones_but_controls_do_not(tmp_path, form):
    path = tmp_path / "a.fbx"
    path.write_bytes(form(dict.fromkeys(JOINTS, "Null") | {"finger": "LimbNode"}))
    assert with_nulls_as_bones(path) == form(dict.fromkeys(JOINTS, "Limb") | {"finger": "LimbNode"})
    controls = {f"control_{name}": "Null" for name in JOINTS}
    path.write_bytes(form(dict.fromkeys(JOINTS, "LimbNode") | controls))
    assert with_nulls_as_bones(path) is None
