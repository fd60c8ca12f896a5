"""The parameters of methods: read from their signatures, and checked against what users type."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from inspect import signature
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ocrprep.errors import UsageError, unknown


@dataclass(frozen=True)
class Range:
    """Inclusive limits of a number, as in `Annotated[float, Range(0, 1)]`."""

    low: float
    high: float


@dataclass(frozen=True)
class Check:
    """A function that raises UsageError for a bad text value, as in `Annotated[str, Check(...)]`."""

    function: Callable[[str], object]


Window = Annotated[int | None, Range(3, 100_001)]  # a side in pixels; None sizes it from the text
Fraction = Annotated[float, Range(0, 1)]
Signed = Annotated[float, Range(-2, 2)]
Level = Annotated[float, Range(0, 255)]
Seed = Annotated[int, Range(0, 2**31)]

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type
    default: Any
    limits: Range | None = None
    choices: tuple[str, ...] = ()
    check: Check | None = None

    @property
    def default_text(self) -> str:
        return "auto" if self.default is None else str(self.default).lower()

    @property
    def accepts(self) -> str:
        if self.choices:
            return " or ".join(self.choices)
        what = {int: "a whole number", float: "a number", bool: "true or false"}.get(self.type, "text")
        return f"{what} from {self.limits.low} to {self.limits.high}" if self.limits else what

    def parse(self, text: str, owner: str) -> Any:
        if text == "auto" and self.default is None:
            return None
        if self.choices and text not in self.choices:
            raise unknown(f"{self.name} of {owner}", text, self.choices, otherwise=f"choose {self.accepts}")
        if self.check:
            self.check.function(text)
        complaint = f"{owner}: {self.name} must be {self.accepts}, not {text!r}"
        if self.type not in (int, float, bool):
            return self.type(text)
        try:
            if self.type is bool:
                return _TRUTH[text.lower()]
            number = float(text)
        except (KeyError, ValueError):
            raise UsageError(complaint) from None
        if not math.isfinite(number):
            raise UsageError(complaint)
        nearest = min(max(number, self.limits.low), self.limits.high) if self.limits else number
        nearest = round(nearest) if self.type is int else nearest
        if nearest != number:
            raise UsageError(f"{complaint}; the nearest is {nearest}")
        return self.type(number)


def parameters_of(function: Callable[..., Any], hidden: Collection[str]) -> dict[str, Parameter]:
    """A function's parameters after the image."""
    hints = get_type_hints(function, include_extras=True)
    declared = list(signature(function).parameters.values())[1:]
    return {p.name: _describe(p.name, hints[p.name], p.default) for p in declared if p.name not in hidden}


def _describe(name: str, hint: Any, default: Any) -> Parameter:
    notes: dict[type, Any] = {}
    while get_origin(hint) in (Annotated, Union, UnionType):
        notes |= {type(note): note for note in getattr(hint, "__metadata__", ())}
        hint = next(option for option in get_args(hint) if option is not NoneType)
    if get_origin(hint) is Literal:
        return Parameter(name, str, default, choices=get_args(hint))
    return Parameter(name, hint, default, notes.get(Range), check=notes.get(Check))


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """Take "name:key=value,key=value" apart."""
    name, _, rest = spec.partition(":")
    texts = {}
    # Only a comma before "key=" parts two settings, so a path may hold commas.
    for setting in re.split(r",(?=\s*[\w-]+\s*=)", rest) if rest.strip() else ():
        key, equals, text = setting.partition("=")
        if not equals:
            raise UsageError(f"cannot read {spec!r}: write NAME or NAME:key=value,key=value")
        texts[key.strip().replace("-", "_")] = text.strip()
    return name.strip().lower(), texts


def join_spec(spec: str, values: Mapping[str, Any]) -> str:
    """Add Python values to a spec. None keeps the default, and a list becomes "a+b+c"."""
    settings = [
        f"{key}={'+'.join(value) if isinstance(value, list | tuple) else value}"
        for key, value in values.items()
        if value is not None
    ]
    return spec + ("," if ":" in spec else ":") + ",".join(settings) if settings else spec
