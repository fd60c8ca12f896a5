"""Many pages at once: workers, outputs that survive interruption, and a summary."""

from dataclasses import dataclass
from pathlib import Path

from ocrprep.errors import UsageError
from ocrprep.sources.limits import MAX_MEGAPIXELS

TIME_LIMIT = 600.0


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # processes; None is one for each core
    scheduler: str | None = None  # a Dask scheduler's address, in place of processes on this machine
    time_limit: float = TIME_LIMIT  # seconds for one page; 0 is no limit

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs must be at least 1")
        if not self.time_limit >= 0:
            raise UsageError("--time-limit must be 0 (no limit) or more")


@dataclass(frozen=True)
class BatchOptions:
    workers: Workers = Workers()
    pages: str | None = None
    max_megapixels: float = MAX_MEGAPIXELS
    overwrite: bool = False
    summary: Path | None = None
