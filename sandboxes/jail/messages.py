"""Messages to and from the server: a line of JSON, whose `sizes` gives the lengths of the blobs after it."""

from __future__ import annotations

import json
import sys
from typing import Any


def send(header: dict[str, Any], blobs: list[bytes]) -> None:
    line = json.dumps({**header, "sizes": [len(blob) for blob in blobs]}).encode() + b"\n"
    sys.stdout.buffer.writelines([line, *blobs])
    sys.stdout.buffer.flush()


def receive() -> tuple[dict[str, Any], list[bytes]]:
    line = sys.stdin.buffer.readline()
    if not line:
        raise EOFError
    request = json.loads(line)
    return request, [sys.stdin.buffer.read(size) for size in request["sizes"]]
