"""A training run from start to finish."""

import hashlib
import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from typing import Any

from ocrprep.batch.progress import progress
from ocrprep.errors import InputError, UsageError
from ocrprep.groundtruth.pairing import Sample, find_samples
from ocrprep.modelfolder import DESCRIPTION, GRAPH, ModelFolder, open_model
from ocrprep.runtime import open_session
from ocrprep.training.backend import start_keras
from ocrprep.training.options import KINDS, TrainingOptions

_RATES = {"fresh": 1.8e-3, "tuning": 5e-4}


@dataclass(frozen=True)
class TrainingResult:
    model: Path
    measure: str
    before: float  # the error on held-out data, in percent
    after: float

    @property
    def summary(self) -> str:
        if self.after < self.before:
            return f"Held-out {self.measure}: {self.before:.2f}% before, {self.after:.2f}% after."
        return f"Training did not lower the held-out {self.measure} of {self.before:.2f}%: the model is no better."


def train(
    folders: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    say: Callable[[str], None] = lambda message: None,
    **settings: Any,
) -> TrainingResult:
    """Train on the ground truth in some folders, or on synthetic data alone if there are none.

    The settings are the fields of `TrainingOptions`. `say` is given each message.
    """
    options, output = TrainingOptions(**settings), Path(output).resolve()
    if output.exists() and not (output / DESCRIPTION).exists() and (output.is_file() or any(output.iterdir())):
        raise UsageError(f"{output}: exists and is not a model; name a new folder")
    base = _base(options)
    samples = _samples([folders] if isinstance(folders, str | Path) else folders, output, say)
    start_keras(options.device)

    from ocrprep.training.export import write_model
    from ocrprep.training.loop import Progress, fit
    from ocrprep.training.tasks import make_task

    task = make_task(samples, options, base, say)
    checkpoint = output.with_name(f"{output.name}.checkpoint.npz")
    if checkpoint.exists():
        say(f"Resuming from {checkpoint}.")
    seconds, rate = 60 * options.minutes, options.rate or _RATES["tuning" if base else "fresh"]
    with progress(seconds, "steps") as bar:
        last = Progress("")

        def report(now: Progress) -> None:
            nonlocal last
            bar.advance(now.seconds - last.seconds)
            if now.last_error != last.last_error:
                say(f"{now.seconds / 60:5.1f} min: held-out {task.measure} {now.last_error:.2f}%")
            last = replace(now)

        weights, end = fit(task, seconds, rate, checkpoint, _recipe(samples, options), report)
    result = TrainingResult(output, task.measure, end.first_error, end.best_error)
    network = task.network()
    network.set_weights(weights)
    draft = output.with_name(f".{output.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    task.write_extras(draft)
    write_model(network, task.description, draft, (inputs for inputs, _ in islice(task.batches(random.Random(0)), 12)))
    session = open_session(draft / GRAPH, "cpu")
    task.report(lambda batch: session.run(["output"], {"input": batch})[0], result.summary, draft)
    _publish(draft, output, say)
    checkpoint.unlink(missing_ok=True)
    return result


def _base(options: TrainingOptions) -> ModelFolder | None:
    if options.from_scratch:
        return None
    try:
        return open_model(options.base, KINDS[options.task])
    except InputError:
        if options.task != "hybrid":
            raise
        return open_model(options.base, "binarizer")


def _samples(folders: Sequence[str | Path], output: Path, say: Callable[[str], None]) -> list[Sample]:
    samples = []
    for folder in folders:
        collection = find_samples(Path(folder), exclude=[output])
        if not collection.samples:
            raise InputError(f"{folder}: holds no images")
        for problem in collection.problems:
            say(problem)
        samples += collection.samples
    return samples


def _recipe(samples: Sequence[Sample], options: TrainingOptions) -> str:
    """A digest of all that must be the same for a checkpoint to be resumed."""
    files = [path for sample in samples for path in (sample.image, sample.text, sample.mask) if path]
    facts = [(path.name, path.stat().st_size) for path in files], options.task, options.size, options.from_scratch
    return hashlib.sha256(repr((facts, str(options.base))).encode()).hexdigest()


def _publish(draft: Path, output: Path, say: Callable[[str], None]) -> None:
    """Move the finished model into place, and an earlier one aside."""
    if (output / DESCRIPTION).exists():
        names = (output.with_name(f"{output.name}.previous-{number}") for number in count(1))
        say(f"The earlier model is now {output.rename(next(name for name in names if not name.exists()))}.")
    elif output.exists():
        output.rmdir()
    draft.rename(output)
