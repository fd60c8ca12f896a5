"""What is compared: chains such as "flatten+sauvola:k=0.3+despeckle", and folders of other tools' images."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ocrprep.errors import UsageError, unknown
from ocrprep.methods import registry
from ocrprep.methods.chain import Chain

BASELINE = "none"
DEFAULT_METHODS = ("neural", "combined", "su", "sauvola", "flatten+otsu", "otsu")


@dataclass(frozen=True)
class Entrant:
    label: str
    chain: Chain | None = None
    folder: Path | None = None  # of images that another tool made

    @property
    def bitonal(self) -> bool:
        return self.chain is None or self.chain.bitonal

    @property
    def options(self) -> list[str]:
        """What `ocrprep run` needs in order to read as this entrant was read."""
        chain = self.chain or Chain(binarizer=BASELINE)
        pairs = [("--gray", chain.gray)] * (chain.gray != Chain.gray)
        pairs += [("--filter", spec) for spec in chain.filters]
        pairs += [("--binarizer", chain.binarizer), *(("--post", spec) for spec in chain.post)]
        return [word for pair in pairs for word in pair]


def parse_entrants(specs: Iterable[str]) -> list[Entrant]:
    """The entrants in the order given, each once, and then the baseline."""
    entrants: dict[str, Entrant] = {}
    for spec in [*(list(specs) or DEFAULT_METHODS), BASELINE]:
        for entrant in map(_entrant, registry.names("binarizer") if spec == "all" else [spec]):
            if entrants.setdefault(entrant.label, entrant) != entrant:
                raise UsageError(f"two methods are called {entrant.label!r}: name a folder as NAME=FOLDER")
    return list(entrants.values())


def _entrant(spec: str) -> Entrant:
    label, equals, path = spec.partition("=")
    if equals and ":" not in label and "+" not in label and not Path(spec).is_dir():
        return _from_folder(label, path)
    is_method = any(_is(kind, spec.partition("+")[0]) for kind in registry.KINDS)
    if not is_method and (Path(spec).is_dir() or "/" in spec or os.sep in spec):
        return _from_folder("", spec)
    return Entrant(spec.strip(), parse_chain(spec))


def _from_folder(label: str, path: str) -> Entrant:
    folder = Path(path).expanduser().resolve()
    if not path or not folder.is_dir():
        raise UsageError(f"--method: {path!r} is not a folder (a parameter is written as NAME:key=value)")
    return Entrant(label or f"{folder.name}/", folder=folder)


def parse_chain(spec: str) -> Chain:
    """Steps joined by "+", in the order in which they run. Without a binarizer, the result stays grey."""
    steps = spec.split("+")
    post: list[str] = []
    while len(steps) > 1 and _is("post", steps[-1]):
        post.insert(0, steps.pop())
    lone_binarizer = len(steps) == 1 and _is("binarizer", steps[0])  # "mean" is both
    gray = steps.pop(0) if _is("gray", steps[0]) and not lone_binarizer else Chain.gray
    filters = []
    while steps and _is("filter", steps[0]):
        filters.append(steps.pop(0))
    if len(steps) > 1 and "=" not in steps[0]:  # after a parameter, "+" may part the items of a list
        known = [name for kind in registry.KINDS for name in registry.names(kind)]
        order = "a chain is GRAY+FILTER...+BINARIZER+CLEANUP..."
        stranger = next((_name(step) for step in steps if _name(step) not in known), None)
        raise (
            UsageError(f"cannot run {spec!r}: {order}") if stranger is None else unknown("step", stranger, known, order)
        )
    return Chain(gray, tuple(filters), "+".join(steps) if steps else BASELINE, tuple(post))


def _name(step: str) -> str:
    return step.partition(":")[0].strip().lower()


def _is(kind: registry.Kind, step: str) -> bool:
    return _name(step) in registry.names(kind)
