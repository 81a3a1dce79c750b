"""Packing the data files and pictures beside a source notebook into its handout.

A handout is one file, so its data go inside it, as a cell that unzips them. A file that only
hidden tests or solutions name is unzipped by a line added to those, which no handout has.
"""

import ast
import base64
import contextlib
import io
import mimetypes
import re
import unicodedata
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from ..files import digest

CELL_ID = "given-files"  # the book's page knows the cell by this
MAX_FILE_MB, MAX_ZIPPED_KB, MAX_PICTURES_KB = 5, 300, 1000  # the page opens no larger handout


@dataclass
class Names:
    """The ways in which some cells may name a file."""

    text: str = ""
    strings: set[str] = field(default_factory=set)  # whole strings in code, and imported files

    def add(self, source: str, code: bool) -> "Names":
        source = unicodedata.normalize("NFC", source)
        self.text += f"\n{source}"
        with contextlib.suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(source if code else "")):
                self.strings |= _strings(node)
        return self


def _strings(node: ast.AST) -> set[str]:
    match node:
        case ast.Constant(value=str(text)):
            return {str(PurePosixPath(text))}
        case ast.Import(names=names):
            modules = [alias.name for alias in names]
        case ast.ImportFrom(module=str(module), names=names):
            modules = [f"{module}.{alias.name}" for alias in names]
        case _:
            return set()
    paths = [PurePosixPath(*module.split(".")) for module in modules]
    stems = {stem for path in paths for stem in (path, *path.parents)}
    return {f"{stem}{ending}" for stem in stems for ending in (".py", "/__init__.py")}


class Folder:
    """The files beside a source notebook, sorted by what becomes of them."""

    def __init__(self, notebook: Path) -> None:
        self.stem = notebook.stem
        self.paths = {
            unicodedata.normalize("NFC", path.relative_to(notebook.parent).as_posix()): path
            for path in sorted(notebook.parent.rglob("*"))
            if path.is_file()
            and path.suffix != ".ipynb"
            and not any(
                part.startswith((".", "__pycache__"))
                for part in path.relative_to(notebook.parent).parts
            )
        }
        self.public: set[str] = set()
        self.pictures: set[str] = set()
        self.private: set[str] = set()
        self.large: set[str] = set()
        self.faults: list[str] = []  # they stop a release, but not the grading of an earlier one

    @property
    def left_out(self) -> set[str]:
        return self.paths.keys() - self.public - self.pictures - self.private - self.large

    def attach_pictures(self, cell: Any) -> None:
        """Make the pictures that a Markdown cell shows its attachments."""
        for name in self.paths:
            kind = mimetypes.guess_type(name)[0] or ""
            spellings = "|".join(map(re.escape, (name, quote(name))))
            link = re.compile(rf"""(!\[[^\]]*\]\(<?|\bsrc=["']?)(?:\./)?(?:{spellings})(?![\w.])""")
            if kind.startswith("image/") and link.search(cell.source) and self._fit({name}):
                label = digest(name)[:8] + Path(name).suffix
                cell.source = link.sub(rf"\1attachment:{label}", cell.source)
                data = base64.b64encode(self.paths[name].read_bytes()).decode()
                cell.setdefault("attachments", {})[label] = {kind: data}
                self.pictures.add(name)
                self._limit("pictures", sum(map(self.size, self.pictures)), MAX_PICTURES_KB)

    def public_cell(self, handout: Names, solutions: Names, hidden: Names) -> str | None:
        """The code that unzips what the handout names.

        "You will be tested on holdout.csv" does not publish that file: one that hidden tests or a
        model answer name travels only if the handout's code or the solution uses it too.
        """
        used = self._used(handout) | self._used(solutions, handout)
        suspect = self._named(hidden, handout) | {n for n in self.paths if self._is_copy(n)}
        self.public = self._fit(self._named(handout) - (suspect - used))
        for name in sorted(self.public):
            if re.search(rb"BEGIN (SOLUTION|HIDDEN|MARK)", self.paths[name].read_bytes()):
                self.faults.append(f"{name} is named in the handout, and holds a secret region")
        if not self.public:
            return None
        zipped = self._zipped(self.public)
        self._limit("files, once zipped,", len(zipped), MAX_ZIPPED_KB)
        listed = " ".join(", ".join(sorted(self.public)).split())
        return (
            f"# Run this cell to put these files beside the notebook: {listed}\n"
            "import base64\nimport io\nimport zipfile\n\n"
            "zipfile.ZipFile(io.BytesIO(base64.b64decode(\n"
            f'    "{base64.b64encode(zipped).decode()}"\n))).extractall()'
        )

    def private_line(self, secret: Names, handout: Names) -> str:
        """The code that unzips what only this solution or hidden test names."""
        names = self._fit(self._named(secret, handout) - self.public)
        if not names:
            return ""
        self.private |= names
        # Base 32 is one long word, in which no variable's name can seem to occur.
        text = base64.b32encode(self._zipped(names)).decode()
        data = f'__import__("io").BytesIO(__import__("base64").b32decode("{text}"))'
        return f'__import__("zipfile").ZipFile({data}).extractall()\n'

    def size(self, name: str) -> int:
        return self.paths[name].stat().st_size

    def _is_copy(self, name: str) -> bool:
        """Whether it may be the source in another form, such as NAME.pdf."""
        stem, _, ending = Path(name).name.partition(".")
        return stem == self.stem and ending.endswith(("pdf", "html", "md", "py", "tex", "zip"))

    def _used(self, names: Names, around: Names | None = None) -> set[str]:
        """The files that code spells out, whole or as in Path("data") / "a.csv"."""
        strings = set(names.strings)
        folders = strings | (around.strings if around else set())
        ends = [Path(name).name for name in self.paths]
        found: set[str] = set()
        while new := {
            name
            for name, end in zip(self.paths, ends, strict=True)
            if name in strings
            or (end in strings and ends.count(end) == 1 and {*name.split("/")[:-1]} <= folders)
        }.difference(found):
            found |= new
            for module in self._fit({name for name in new if name.endswith(".py")}):
                source = self.paths[module].read_text("utf-8-sig", "replace")
                strings |= Names().add(source, code=True).strings
        return found

    def _named(self, names: Names, around: Names | None = None) -> set[str]:
        found, text = self._used(names, around), names.text
        for name in sorted(self.paths, key=len, reverse=True):  # "my a.csv" does not name a.csv
            spellings = "|".join(map(re.escape, (name, quote(name))))
            text, count = re.subn(rf"(?<![\w./-])(\./)?({spellings})(?![\w-]|\.\w)", " ", text)
            if count and Path(name).suffix:
                found.add(name)
        return found

    def _fit(self, names: set[str]) -> set[str]:
        large = {name for name in names if self.size(name) > MAX_FILE_MB * 10**6}
        self.faults += [f"{name} is over {MAX_FILE_MB} MB" for name in sorted(large)]
        self.large |= large
        return names - large

    def _limit(self, what: str, size: int, kilobytes: int) -> None:
        if size > 1000 * kilobytes:
            self.faults.append(
                f"the handout's {what} take {size / 1000:,.0f} KB, and may take {kilobytes:,} KB"
            )

    def _zipped(self, names: set[str]) -> bytes:
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name in sorted(names):
                member = zipfile.ZipInfo(name)  # with no date, so that the handout stays the same
                member.create_system = 3
                archive.writestr(member, self.paths[name].read_bytes(), zipfile.ZIP_DEFLATED)
        return data.getvalue()
