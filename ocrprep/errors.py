"""Errors that a user can act on. Each is one line of text and carries its exit status."""

from collections.abc import Collection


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


def unknown(what: str, name: str, known: Collection[str], otherwise: str) -> UsageError:
    """The error for a name that is not among the known ones, with the nearest of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower(), list(known), n=1, cutoff=0.5)
    advice = f"did you mean {nearest[0]!r}? ({otherwise})" if nearest else otherwise
    return UsageError(f"unknown {what} {name!r}: {advice}")
