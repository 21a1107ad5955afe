"""The errors that unrender raises on purpose."""


class UnrenderError(Exception):
    """Bad input or a missing tool. The message is one line that names the cause."""


class LatexError(UnrenderError):
    """A formula that is malformed, or that uses a command outside the normal form."""


class TooLongError(UnrenderError):
    """A formula of more tokens than can be read."""
