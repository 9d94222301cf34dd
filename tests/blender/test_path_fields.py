import bpy
import pytest


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="older versions accept // in every field")
def test_every_path_field_accepts_a_relative_path(addon):
    kinds = [getattr(bpy.ops.yeadon, name).get_rna_type() for name in dir(bpy.ops.yeadon)]
    fields = [(k.name, p) for k in kinds for p in k.properties if p.subtype.endswith("_PATH")]
    assert len(fields) > 10
    assert [name for name, field in fields if not field.is_path_supports_blend_relative] == []


def test_a_relative_path_is_beside_the_blend_file_once_that_is_saved(rig, tmp_path):
    with pytest.raises(RuntimeError, match="not saved yet"):
        bpy.ops.yeadon.export_pose(filepath="//pose.txt")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.yeadon.export_pose(filepath="//pose.txt")
    assert (tmp_path / "pose.txt").exists()
