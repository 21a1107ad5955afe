"""The errors that unrender raises on purpose."""

import re

TOO_MUCH = "the picture holds more than a formula; crop it to one"


class UnrenderError(Exception):
    """Bad input or a missing tool. The message is one line that names the cause."""


class LatexError(UnrenderError):
    """A formula that is malformed, or that uses a command outside the normal form."""


class CancelledError(Exception):
    """Nobody waits for the answer any more. It is no `UnrenderError`, so that no fallback takes it for a failure."""


class TooLongError(UnrenderError):
    """More than can be read: too many tokens, or too much work. No other view of the image would help."""


class DiagramError(UnrenderError):
    """The picture is of a diagram that cannot be written."""


def without_flags(message: str) -> str:
    """Drop the options that a message names in brackets, for someone who is not at the command line."""
    return re.sub(r" \(--[\w-]+\)", "", message)
