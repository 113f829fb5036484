"""Parses on spaCy Docs: how they are stored, and the attributes that read them."""

from . import benepar, extensions


def register_attributes() -> None:
    """Register all attributes, benepar's names included. Making the component does this."""
    extensions.register(force=True)
    benepar.register()
