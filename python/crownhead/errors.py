"""What crownhead raises. A message names the thing, the fault and the way out."""


class Error(Exception):
    """The base of all of crownhead's exceptions."""


class InvalidInputError(Error, ValueError):
    """Text or an argument that was refused."""


class IllegalPositionError(InvalidInputError):
    """A position that is written wrongly or cannot stand on the board."""


class IllegalMoveError(InvalidInputError):
    """A move that is written wrongly, is not legal, or could mean more than one move."""


class InvalidVariantError(InvalidInputError):
    """An unknown variant, rules that do not go together, or a board of another variant."""


class _Undecided:
    """What is known all the same of a position that a question left open, for the side to move."""

    at_least: str = "loss"
    at_most: str = "win"
    draw_rules: str | None = None  #: those that the bounds hold under; ``None`` if no position was asked about
    wdl_without_rules: str | None = None
    dtw_without_rules: int | None = None


class LimitExceededError(InvalidInputError, _Undecided):
    """A request beyond a stated limit, the memory or the disk."""


class ClosedError(Error, ValueError):
    """A tablebase was used after it was closed."""


class StorageError(Error, OSError):
    """A table is missing or damaged, or a file cannot be read or written."""


class CorruptTableError(StorageError):
    """A table file that is cut, changed, renamed, of other rules or too new."""


class MissingTableError(StorageError, _Undecided):
    """A table that a question needs is not in the folder. The message says how to build it, and at what cost."""

    def __init__(self, message: str, material: str = "", metric: str = "wdl") -> None:
        super().__init__(message)
        #: The missing table's material, such as ``"KKvKM"``.
        self.material = material
        #: ``"wdl"``, ``"dtw"`` or ``"dtc"``.
        self.metric = metric
