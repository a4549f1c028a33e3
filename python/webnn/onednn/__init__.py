"""Imports graphs in the JSON format of oneDNN Graph."""

from ._importer import load

__all__ = ["load"]
