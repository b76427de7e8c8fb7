"""The exception and warning classes."""

from collections.abc import Mapping, Sequence
from typing import Literal

ErrorCode = Literal[
    "invalid_parameter",
    "parameter_conflict",
    "parse",
    "io",
    "limit",
    "out_of_memory",
    "unsatisfiable",
    "search_exhausted",
    "no_route",
    "cancelled",
]


class Error(ValueError):
    """A failure that the caller can cause. Branch on `code`; the message is for people and may change."""

    __module__ = "mazesmith"

    def __init__(
        self,
        message: str = "",
        code: ErrorCode = "invalid_parameter",
        *,
        segments: Sequence[str] = (),
        location: tuple[int, int] | None = None,
        at: Sequence[float] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        # The line and column of a parse error, counted from 1.
        self.location = location
        # The position at which a drawn route fails, in cell units.
        self.at = at
        # The message as plain text and parameter names alternately.
        self._segments = tuple(segments) or (message,)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters that the message mentions, in order and without repeats."""
        return tuple(dict.fromkeys(self._segments[1::2]))

    def format_message(self, labels: Mapping[str, str]) -> str:
        """Returns the message with each parameter name replaced by its entry in `labels`, if it has one."""
        return "".join(
            labels.get(segment, segment) if index % 2 else segment
            for index, segment in enumerate(self._segments)
        )

    def with_prefix(self, prefix: str) -> "Error":
        """Returns the same error with `prefix` before its message."""
        segments = (prefix + self._segments[0], *self._segments[1:])
        return Error("".join(segments), self.code, segments=segments, location=self.location, at=self.at)


class Warning(UserWarning):
    """A way in which a result differs from what the caller probably expects. Branch on `code`."""

    __module__ = "mazesmith"

    def __init__(self, message: str = "", code: str = "unclassified") -> None:
        super().__init__(message)
        self.code = code
