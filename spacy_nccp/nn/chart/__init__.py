"""The span chart parser of Stern, Andreas and Klein (2017) and Kitaev and Klein (2018)."""

from .margin import score_gold
from .network import ChartNetwork
from .parsing import parse, parse_codes

__all__ = ["ChartNetwork", "parse", "parse_codes", "score_gold"]
