"""The parsing systems. They know nothing of the network."""

from .binary import CB, DB
from .graph_binary import GB
from .graph_multi import GM
from .multi import CM, DM
from .system import System

SYSTEMS: dict[str, type[System]] = {system.__name__: system for system in (CB, CM, DB, DM, GB, GM)}

__all__ = ["CB", "CM", "DB", "DM", "GB", "GM", "SYSTEMS", "System"]
