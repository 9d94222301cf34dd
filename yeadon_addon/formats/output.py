"""Writes sets of files whole or not at all, and never at the cost of a file of the user's."""

import os
import re
import shutil
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ..errors import YeadonError
from . import backups
from .exclusion import interruptible, locked
from .text import WINDOWS_DEVICES

_ON_WINDOWS = os.name == "nt"
_RESERVED = re.compile(
    rf'({WINDOWS_DEVICES}) *(\..*)?|.*[<>:"|?*\0-\x1f].*|(?!\.\.$).*[. ]', re.IGNORECASE
)


def require_suffix(path: Path, *suffixes: str) -> str:
    """The one among them that the name ends in."""
    if path.suffix.lower() not in suffixes:
        raise YeadonError(f"The output {path} must end in {' or '.join(suffixes)}.")
    _check_name(path)
    return path.suffix.lower()


def write_file(path: str | os.PathLike[str], content: str | bytes) -> Path:
    target = Path(path)
    return write_files(target.parent, {target.name: content})[0]


def write_files(
    folder: Path, files: Mapping[str, str | bytes], first_is_named: bool = True
) -> list[Path]:
    """Write all of `files`, by their paths relative to `folder`, or none. Text is UTF-8.

    The user named the first file, or else only the folder. The others are side files: one that
    exists, and is not as we wrote it, is kept as a backup.
    """
    targets = [folder / name for name in files]
    for target in targets:
        _check_name(target)
    with staged(folder, side_files=set(targets[first_is_named:])) as stage:
        for name, content in files.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(content.encode() if isinstance(content, str) else content)
            backups.sign(stage / name)
    return targets


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """A draft with the suffix of `path`, which it replaces if the block ends without error."""
    _check_name(path)
    with staged(path.parent) as stage:
        draft = stage / f"draft{path.suffix.lower()}"  # Blender reads "#" in a name as the frame
        yield draft.absolute()
        backups.sign(draft)
        draft.replace(stage / path.name)


@contextmanager
def staged(folder: Path, side_files: Collection[Path] = ()) -> Iterator[Path]:
    """An empty folder to write in, whose files move to `folder` if the block ends without error."""
    try:
        with interruptible() as hold_signals, ExitStack() as undo:
            # Not `mkdtemp`: on Windows its folder is private, and so is all that comes out of it.
            scratch = folder / f".yeadon-{os.urandom(6).hex()}"
            _make_folder(folder, undo)
            undo.callback(_remove_unless_needed, scratch)
            (scratch / "new").mkdir(parents=True)
            yield scratch / "new"
            hold_signals()
            with locked(folder):
                _commit(scratch, folder, side_files)
            undo.pop_all()
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise _refusal(folder, error) from error


def _commit(scratch: Path, folder: Path, side_files: Collection[Path]) -> None:
    stage, kept = scratch / "new", {}
    with ExitStack() as undo:
        for number, source in enumerate(sorted(p for p in stage.rglob("*") if p.is_file())):
            target = folder / source.relative_to(stage)
            if target.is_dir():
                raise YeadonError(f"Cannot write {target}: it is a folder.")
            try:
                _make_folder(target.parent, undo)
                if backups.is_needed(target, source, target in side_files):
                    kept[target] = backups.free_name(target)
                _move_in(source, target, kept.get(target, scratch / f"old-{number}"), undo)
            except OSError as error:
                if isinstance(error, PermissionError) and _ON_WINDOWS and target.exists():
                    raise YeadonError(
                        f"Cannot replace {target}: it is open in another program, or read-only."
                    ) from error
                raise _refusal(target.parent, error) from error
        undo.pop_all()
    backups.announce(kept)


def _move_in(source: Path, target: Path, spare: Path, undo: ExitStack) -> None:
    """One rename replaces the target, so that a reader never finds it missing."""
    if not target.exists():
        undo.callback(_remove_file, target)
    else:
        undo.callback(_put_back, spare, target, source)
        _duplicate(target, spare)
    source.replace(target)


def _duplicate(target: Path, spare: Path) -> None:
    """On Windows a link is as locked or read-only as its file, and could not be removed again."""
    if _ON_WINDOWS:
        shutil.copy2(target, spare)
        spare.chmod(spare.stat().st_mode | stat.S_IWRITE)
        return
    try:
        spare.hardlink_to(target)
    except OSError:  # not every file system has links
        shutil.copy2(target, spare)


def _put_back(spare: Path, target: Path, source: Path) -> None:
    if source.exists():  # it never came in
        _remove_file(spare)
    else:
        spare.replace(target)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed(list(takewhile(lambda p: not p.exists(), (folder, *folder.parents)))):
        with suppress(FileExistsError):  # another writer was first
            missing.mkdir()
            undo.callback(_remove_empty_folder, missing)


def _remove_file(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_empty_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove_unless_needed(scratch: Path) -> None:
    """An earlier file that could not be put back exists nowhere else."""
    shutil.rmtree(scratch / "new", ignore_errors=True)
    _remove_empty_folder(scratch)


def _check_name(path: Path) -> None:
    for name in path.parts[bool(path.anchor) :] if _ON_WINDOWS else ():
        if _RESERVED.fullmatch(name):
            raise YeadonError(f"Cannot write {path}: Windows does not allow the name {name!r}.")


def _refusal(folder: Path, error: OSError) -> YeadonError:
    return YeadonError(f"Cannot write in {folder}: {error.strerror or error}.")
