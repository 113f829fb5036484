"""The parsing systems. They know nothing of the network. A new one is one module and one line here."""

from .binary import CB, DB
from .graph_binary import GB
from .graph_multi import GM
from .multi import CM, DM
from .system import SYSTEMS, System
