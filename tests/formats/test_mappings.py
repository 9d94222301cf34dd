import pytest

from testbed.skeletons import humanoid_mapping
from yeadon_addon.character.mapping import BoneMapping
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.mappings import read_mapping, write_mapping


def test_round_trip_of_any_names(tmp_path):
    mapping = BoneMapping(humanoid_mapping().bones | {"head": ('頭 "// #1"',)})
    assert read_mapping(write_mapping(tmp_path / "bones.json", mapping)) == mapping


def test_a_file_as_people_write_it(tmp_path):
    path = tmp_path / "bones.json"
    text = '{"bones": {\r\n"Head": "Kopf", // mine\r\n"spine": "Back", "toes_l": "",}}'
    path.write_bytes(text.encode("utf-16"))
    assert read_mapping(path).bones == {"spine": ("Back",), "head": ("Kopf",)}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[]", "not a bone mapping"),
        ('{"format_version": 2, "bones": {}}', "Update the add-on"),
        ('{"bones": {\n"thig_l": "a"}}', "line 2: .*Did you mean thigh_l"),
        ('{"bones": {"head": 3}}', "in quotes"),
        ('{"bones": {"head": ["a", "b"]}}', "takes one bone"),
        ('{"bones": {"head": "a", "head": "b"}}', "given twice"),
    ],
)
def test_bad_files(tmp_path, text, complaint):
    (tmp_path / "bones.json").write_text(text)
    with pytest.raises(YeadonError, match=complaint):
        read_mapping(tmp_path / "bones.json")
