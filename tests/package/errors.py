"""Assertions on errors and warnings that do not depend on the wording of a message."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import pytest

import mazesmith as ms


def assert_mentions(message: object, values: Collection[object]) -> None:
    """Asserts that `message` has each of `values` as a whole token: 9 does not match 19 or 9.5."""
    for value in values:
        pattern = rf"(?<![\w.-]){re.escape(str(value))}(?!\w|\.\d)"
        assert re.search(pattern, str(message)), f"{value!r} is not in: {message}"


def raises_error(
    code: str,
    *,
    parameters: Collection[str] | None = None,
    location: tuple[int, int] | None = None,
    mentions: Collection[object] = (),
) -> pytest.RaisesExc[ms.Error]:
    """Returns a context manager that expects an `ms.Error` with `code`.

    `parameters`, in any order, and `location` are compared unless they are None. `mentions` lists data
    that the message must contain, such as a file name, an index or a limit.
    """

    def check_error(error: ms.Error) -> bool:
        details = f"{error.code=}, {error.parameters=}, {error.location=}: {error}"
        assert error.code == code, details
        assert parameters is None or set(error.parameters) == set(parameters), details
        assert location is None or error.location == location, details
        assert_mentions(error, mentions)
        return True

    return pytest.raises(ms.Error, check=check_error)


@contextmanager
def issues_warning(code: str, *, mentions: Collection[object] = ()) -> Iterator[None]:
    """Expects exactly one `ms.Warning` with `code`, whose message contains `mentions`."""
    with pytest.warns(ms.Warning) as caught:
        yield
    warnings = [item.message for item in caught if isinstance(item.message, ms.Warning)]
    matches = [warning for warning in warnings if warning.code == code]
    assert len(matches) == 1, [warning.code for warning in warnings]
    assert_mentions(matches[0], mentions)
