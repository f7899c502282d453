"""The scratch folder, from outside. Whatever a run left in it is hostile: links, pipes, endless nesting."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from .files import read_file
from .namespaces import SCRATCH_BYTES, SCRATCH_FILES


def put(folder: str, name: str, content: bytes, uid: int | None) -> None:
    """Only ever called on a wiped folder, with a name that the server has checked."""
    *parents, last = name.split("/")
    for part in parents:
        folder = os.path.join(folder, part)
        os.makedirs(folder, exist_ok=True)
        if uid is not None:
            os.chown(folder, uid, uid)
    with open(os.open(os.path.join(folder, last), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o755), "wb") as file:
        file.write(content)
        if uid is not None:
            os.fchown(file.fileno(), uid, uid)


def fetch(folder: str, name: str, most: int) -> bytes | None:
    """A regular file of at most `most` bytes, reached through no link."""
    file = os.open(folder, os.O_RDONLY)
    try:
        for part in name.split("/"):
            inner = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=file)
            os.close(file)
            file = inner
        status = os.fstat(file)
        return read_file(file, most) if stat.S_ISREG(status.st_mode) and status.st_size <= most else None
    except OSError:
        return None
    finally:
        os.close(file)


def wipe(folder: str) -> None:
    """Moves nested entries to the top before it removes them, so that no depth is too great."""
    while names := os.listdir(folder):
        for name in names:
            path = os.path.join(folder, name)
            if not _open_up(path):
                os.unlink(path)
                continue
            for inner in os.listdir(path):
                _open_up(os.path.join(path, inner))
                os.rename(os.path.join(path, inner), os.path.join(folder, os.urandom(12).hex()))
            os.rmdir(path)


def _open_up(path: str) -> bool:
    is_folder = stat.S_ISDIR(os.lstat(path).st_mode)
    if is_folder:
        with suppress(PermissionError):
            os.chmod(path, 0o700)
    return is_folder


def is_overfull(folder: str) -> bool:
    """For hosts where the folder cannot be a file system of its own. What cannot be measured counts as too much."""
    size, count, pending = 0, 0, [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    size += entry.stat(follow_symlinks=False).st_blocks * 512
                    count += 1
                    if size > SCRATCH_BYTES or count > SCRATCH_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False
