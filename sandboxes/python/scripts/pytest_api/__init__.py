"""What scripts get as `pytest`, installed or not: the real one takes a quarter of a second to start."""

from .approx import approx
from .collect import main
from .fixtures import MonkeyPatch, fixture
from .marks import mark, param
from .outcomes import Failed, Skipped, deprecated_call, fail, importorskip, raises, skip, warns, xfail

__all__ = [
    "Failed",
    "MonkeyPatch",
    "Skipped",
    "approx",
    "deprecated_call",
    "fail",
    "fixture",
    "importorskip",
    "main",
    "mark",
    "param",
    "raises",
    "skip",
    "warns",
    "xfail",
]
