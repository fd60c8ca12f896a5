"""A folder of results, ours or another tool's: which file was made from which page."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from ocrprep.groundtruth.names import Kind, NamedFile, comparable, describe, named_files, preferred


class ResultsFolder:
    def __init__(self, folder: Path, *kinds: Kind) -> None:
        self.files = [file for file in named_files(folder) if file.kind in kinds]
        self._by_key: dict[str, list[NamedFile]] = defaultdict(list)
        for file in self.files:
            self._by_key[file.key].append(file)

    def match(self, names: Iterable[str]) -> dict[str, list[Path]]:
        """For each path such as "vol1/page.jpg", its result: none, one, or several that cannot be told apart.

        A result in another subfolder counts only if no other page has the same name.
        """
        paths = {name: PurePosixPath(name) for name in names}
        pages = {name: describe(Path(path), path.parts[:-1]) for name, path in paths.items()}
        namesakes = Counter(page.key for page in pages.values() if page)
        matches = {}
        for name, page in pages.items():
            if page is None:
                continue
            named = self._by_key.get(comparable(page.path.name)) or self._by_key.get(page.key, [])
            in_place = [file for file in named if file.folders == page.folders]
            found = in_place or (named if namesakes[page.key] == 1 else [])
            unmarked = [file for file in found if not file.marked]
            matches[name] = [file.path for file in preferred(unmarked or found)]
        return matches
