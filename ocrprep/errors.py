"""Errors that a user can act on. Each is one line of text and carries its exit status."""


class OcrprepError(Exception):
    """Base of every error that ocrprep raises on purpose."""

    exit_code = 1


class InputError(OcrprepError):
    """A file or image cannot be used. The message names it and the cause."""


class SetupError(OcrprepError):
    """A program, language, extra or device is missing. The message says what to install."""


class UsageError(OcrprepError, ValueError):
    """A wrong name, value or combination of options."""

    exit_code = 2
