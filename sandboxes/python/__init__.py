"""Runs Python programs. All of this runs inside the jail, most of it beside the solution, so none of it is trusted."""

from . import interpreter  # noqa: F401
