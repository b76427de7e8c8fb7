"""Formats errors for the panel and for operator reports."""

import mazesmith as ms

# The label of each keyword. Where groups disagree, the earliest wins, since errors name its parameter.
LABELS = {"format": "Format"} | {
    parameter["name"]: parameter["label"]
    for group in reversed(ms.parameters().values())
    for parameter in group
}


def describe_error(error: Exception) -> str:
    """Returns the message, with the panel's labels in place of the library's keywords."""
    return error.format_message(LABELS) if isinstance(error, ms.Error) else str(error)
