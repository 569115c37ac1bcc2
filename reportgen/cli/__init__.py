"""Flags in, one job, a few lines out."""

from reportgen.cli.commands import main, main_without_console

__all__ = ["main", "main_without_console"]
