"""Writes files so that a failure leaves nothing half made and earlier files as they were."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import YeadonError


def require_suffix(path: Path, *suffixes: str) -> str:
    """The one among them that the name ends in."""
    if path.suffix.lower() not in suffixes:
        raise YeadonError(f"The output {path} must end in {' or '.join(suffixes)}.")
    return path.suffix.lower()


def write_file(path: str | os.PathLike[str], content: str | bytes) -> Path:
    target = Path(path)
    return write_files(target.parent, {target.name: content})[0]


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Write all of `files`, by their paths relative to `folder`, or none. Text is UTF-8."""
    with staged(folder) as stage:
        for name, content in files.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """An empty folder to write in, whose files move to `folder` if the block ends without error."""
    try:
        with ExitStack() as undo:
            _make_folder(folder, undo)
            scratch = Path(tempfile.mkdtemp(prefix=".yeadon-", dir=folder))
            undo.callback(shutil.rmtree, scratch, ignore_errors=True)
            stage = scratch / "new"
            stage.mkdir()
            yield stage
            for number, source in enumerate(sorted(p for p in stage.rglob("*") if p.is_file())):
                _move_in(source, folder / source.relative_to(stage), scratch / str(number), undo)
            undo.pop_all()
        shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise _refusal(folder, error) from error


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        if not missing.exists():  # a path through ".." can name one folder twice
            missing.mkdir()
            undo.callback(missing.rmdir)


def _move_in(source: Path, target: Path, backup: Path, undo: ExitStack) -> None:
    if target.is_dir():
        raise YeadonError(f"Cannot write {target}: it is a folder.")
    try:
        _make_folder(target.parent, undo)
        if target.exists():
            target.replace(backup)
            undo.callback(backup.replace, target)
        source.replace(target)
    except OSError as error:
        raise _refusal(target.parent, error) from error
    undo.callback(target.unlink)


def _refusal(folder: Path, error: OSError) -> YeadonError:
    return YeadonError(f"Cannot write in {folder}: {error.strerror or error}.")
