"""Loads pytest, where it is installed. A script that turns out to need it reports its absence."""

from importlib.util import find_spec

from . import unittest_runner  # noqa: F401

if find_spec("pytest"):
    from . import pytest_session  # noqa: F401
