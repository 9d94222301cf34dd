import errno
from pathlib import Path

import pytest

from yeadon_addon import YeadonError
from yeadon_addon.formats.output import staged, write_files


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_text() for p in folder.rglob("*")}


def test_files_replace_earlier_ones_and_leave_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    write_files(tmp_path, {"a.txt": "new", "meshes/b.obj": b"mesh"})
    assert contents(tmp_path) == {
        "a.txt": "new",
        "meshes": False,
        str(Path("meshes/b.obj")): "mesh",
    }


def test_a_failure_halfway_puts_earlier_files_back(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    (tmp_path / "z.txt").mkdir()
    before = contents(tmp_path)
    with pytest.raises(YeadonError, match=r"z\.txt: it is a folder"):
        write_files(tmp_path, {"a.txt": "new", "meshes/b.obj": "mesh", "z.txt": "new"})
    assert contents(tmp_path) == before


def test_a_full_disk_is_named_and_leaves_no_new_folder(tmp_path):
    def fill_the_disk():
        with staged(tmp_path / "new" / "deeper") as stage:
            (stage / "a.txt").write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(YeadonError, match="No space left"):
        fill_the_disk()
    assert not contents(tmp_path)


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(YeadonError, match="Cannot write in"):
        write_files(tmp_path / "out", {"a.txt": "new"})
    assert contents(tmp_path) == {"out": "mine"}


def test_the_subfolder_that_refuses_is_named(tmp_path):
    (tmp_path / "meshes").write_text("mine")
    with pytest.raises(YeadonError, match=r"Cannot write in .*[/\\]meshes: "):
        write_files(tmp_path, {"a.txt": "new", "meshes/b.obj": "mesh"})
    assert contents(tmp_path) == {"meshes": "mine"}
