import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from yeadon_addon import YeadonError
from yeadon_addon.formats import backups, output
from yeadon_addon.formats.output import staged, write_file, write_files
from yeadon_addon.formats.tables import write_csv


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


def file_set(text):
    return dict.fromkeys(["main", *(f"meshes/{number}" for number in range(20))], text)


def test_a_side_file_is_kept_unless_it_is_ours_and_untouched(tmp_path):
    def write(text):
        with backups.recording() as warnings:
            write_files(tmp_path, {"main": text, "side": text})
        return [warning.message for warning in warnings]

    (tmp_path / "side").write_text("mine")
    assert write("1") == [f"Replaced {tmp_path / 'side'}; the earlier file is kept as side.bak."]
    assert write("2") == []
    status = (tmp_path / "side").stat()
    (tmp_path / "side").write_text("e")  # an edit that keeps the size and the time
    os.utime(tmp_path / "side", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "side.bak2" in write("3")[0]
    (tmp_path / "side").touch()  # as checking it out would
    assert write("3") == []
    assert contents(tmp_path) == {"main": "3", "side": "3", "side.bak": "mine", "side.bak2": "e"}


def test_a_failure_takes_its_backups_back(tmp_path):
    (tmp_path / "b").write_text("mine")
    (tmp_path / "z").mkdir()
    with backups.recording() as warnings, pytest.raises(YeadonError):
        write_files(tmp_path, dict.fromkeys("abz", "new"))
    assert (contents(tmp_path), warnings) == ({"b": "mine", "z": False}, [])


def test_writers_at_once_all_succeed_and_leave_one_whole_set(tmp_path):
    barrier = Barrier(4)

    def write(folder, text):
        barrier.wait()
        write_files(folder, file_set(text))

    with ThreadPoolExecutor(4) as pool:
        for trial in range(15):
            folder = tmp_path / str(trial) / "new"
            list(pool.map(write, [folder] * 4, "abcd"))
            texts = [text for text in contents(folder).values() if text]
            assert texts == texts[:1] * 21


_SIGNALLED = """
import signal, sys
from pathlib import Path
from yeadon_addon.formats.output import write_files
folder, name, method = sys.argv[1:]
plain = getattr(Path, method)
def signalling(path, argument):
    if path.name == "7":
        signal.raise_signal(getattr(signal, name))
    return plain(path, argument)
setattr(Path, method, signalling)
signal.signal(signal.SIGINT, signal.default_int_handler)
write_files(Path(folder), dict.fromkeys(["main", *(f"meshes/{n}" for n in range(20))], "new"))
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(("method", "left"), [("write_bytes", "old"), ("replace", "new")])
def test_a_signal_leaves_the_old_set_or_the_new_one(tmp_path, name, method, left):
    write_files(tmp_path / "expected", file_set(left))
    write_files(tmp_path / "out", file_set("old"))
    command = sys.executable, "-c", _SIGNALLED, tmp_path / "out", name, method
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    assert ended.returncode == -getattr(signal, name) or (os.name == "nt" and ended.returncode)
    assert contents(tmp_path / "out") == contents(tmp_path / "expected")


def test_the_stage_is_an_ordinary_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    with staged(tmp_path) as stage:
        assert {p.stat().st_mode for p in (stage, stage.parent)} == {
            (tmp_path / "plain").stat().st_mode
        }


@pytest.mark.parametrize("name", ["NUL", "con.csv", "aux/a.csv", "a?.csv", "a:b.csv", "dot./a"])
def test_names_that_windows_reserves_are_refused_there(tmp_path, monkeypatch, name):
    monkeypatch.setattr(output, "_ON_WINDOWS", True)
    for write in write_file, write_csv:
        with pytest.raises(YeadonError, match="Windows does not allow"):
            write(tmp_path / "out" / name if ":" not in name else f"{tmp_path}/x{name}", "")
    write_file(tmp_path / "out" / ".." / "console.csv", "fine")


def test_a_file_that_windows_has_locked_is_named(tmp_path, monkeypatch):
    write_files(tmp_path, file_set("old"))
    before, replace, unlink = contents(tmp_path), Path.replace, Path.unlink

    def replace_unless_locked(source, target):
        if target.name == "7":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    def unlink_unless_locked(path):  # a link to the file is locked too
        if path.samefile(tmp_path / "meshes" / "7"):
            raise PermissionError(errno.EACCES, "Access is denied")
        unlink(path)

    monkeypatch.setattr(output, "_ON_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    monkeypatch.setattr(Path, "unlink", unlink_unless_locked)
    with pytest.raises(YeadonError, match=r"meshes[/\\]7: it is open in another program"):
        write_files(tmp_path, file_set("new"))
    assert contents(tmp_path) == before
