"""The assignments folder: ``source/NAME/NAME.ipynb`` in, ``release/NAME/NAME.ipynb`` out."""

import contextlib
import json
import re
import secrets
from pathlib import Path

import nbformat

from .. import GradingError, files
from . import stamp
from .assignment import Assignment, load

ID_FILE = "source/copy_id.txt"


class Course:
    def __init__(self, folder: Path | None = None) -> None:
        """Use the given folder, or else the one here, or else the one in this checkout."""
        roots = [folder] if folder else [Path(), Path(__file__).parents[2]]
        for place in (place for root in roots for place in (root, root / "assignments")):
            self.names = sorted(
                path.stem
                for path in place.glob("source/*/*.ipynb")
                if path.stem == path.parent.name
            )
            if self.names:
                self.folder = place
                self.copy = self._known_id()
                return
        raise GradingError(
            f"There is no source/NAME/NAME.ipynb in {folder or 'assignments'}. "
            "Give the folder that holds source/ with --assignments."
        )

    def _known_id(self) -> str | None:
        """A private copy's id. Its handouts remember it too, in case source/ is replaced."""
        if (path := self.folder / ID_FILE).exists():
            copy = path.read_text("utf-8-sig", "replace").strip()
            if not re.fullmatch(r"[\w-]{1,24}", copy, re.ASCII):
                raise GradingError(
                    f"{path} must hold only this copy's id: up to 24 letters, digits and hyphens. "
                    "Delete it to go back to the id in the handouts."
                )
            return copy
        for name in self.names:
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                handout = json.loads(self.path("release", name).read_bytes())
                return str(handout["metadata"]["regress_course"]["copy"])
        return None

    def identify(self) -> None:
        """Give a private copy an id, if it has none. The folder that a book publishes gets none."""
        folder = self.folder.resolve()
        if not (folder.name == "assignments" and folder.with_name("_toc.yml").exists()):
            self.copy = self.copy or secrets.token_hex(4)

    def path(self, stage: str, name: str) -> Path:
        if name not in self.names:
            raise GradingError(
                f"There is no assignment {name!r} in {self.folder}. "
                f"Choose from: {', '.join(self.names)}."
            )
        return self.folder / stage / name / f"{name}.ipynb"

    def assignment(self, name: str, seed: int | None = None) -> Assignment:
        """The assignment with this seed or, by default, the seed that it was released with."""
        handout = self.path("release", name)
        if seed is None and handout.exists():
            try:
                content = json.loads(handout.read_bytes())
                cells = ("".join(c["source"]) for c in content["cells"] if c["cell_type"] == "code")
                seed = stamp.read(content.get("metadata"), cells).seed
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise GradingError(
                    f"Cannot read the term's seed from {handout} ({error}). Give it with --seed."
                ) from error
        return load(self.path("source", name), seed, self.copy)

    def is_stale(self, assignment: Assignment) -> bool:
        path = self.path("release", assignment.name)
        return not path.exists() or path.read_text("utf-8") != _text(assignment)

    def release(self, assignment: Assignment) -> None:
        if self.copy:
            files.write(self.folder / ID_FILE, f"{self.copy}\n")
        files.write(self.path("release", assignment.name), _text(assignment))


def _text(assignment: Assignment) -> str:
    return f"{nbformat.writes(assignment.handout)}\n"  # type: ignore[no-untyped-call]
