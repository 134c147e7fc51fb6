"""An exact puzzle solver. Every result says whether it is proved, merely found, impossible or unknown.

A verb of the command is a function, a flag is a keyword, and a field of its JSON is an attribute of the result:

>>> deosil.twisty.solve("3x3x3", alg="R U F").moves
["F'", "U'", "R'"]

Every function also takes the keywords of `Limits`.
"""

from . import cache, codes, contest, dice, regions, twisty
from ._merge import merge
from ._native import VERSION as __version__
from ._result import InputError, Note, Result
from ._run import Limits

__all__ = [
    "InputError",
    "Limits",
    "Note",
    "Result",
    "__version__",
    "cache",
    "codes",
    "contest",
    "dice",
    "merge",
    "regions",
    "twisty",
]
