"""Each student's feedback: a page, and in ``feedback.zip`` the file that their platform takes."""

import io
import re
import textwrap
import zipfile
from pathlib import Path

import jinja2
import nbformat

from .. import files
from ..scoring.grades import Grade
from ..submissions.archive import NOTEBOOKS
from . import markdown

SIGNATURE = b"<title>Feedback for "
# A notebook that names no kernel opens behind a dialogue that asks for one.
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def write(
    out: Path, pages: jinja2.Environment, grades: list[Grade], names: dict[str, str]
) -> list[Grade]:
    """Returns those whose feedback cannot go in the zip."""
    pages.filters.update(comment=markdown.comment, plain=_plain, untagged=_untagged, block=_block)
    returned: dict[str, str | bytes] = {}
    by_hand = []
    for grade in grades:
        page = pages.get_template("feedback.html").render(grade=grade)
        files.write(out / "feedback" / names[grade.student], page)
        name = grade.reply or names[grade.student]
        if content := _as_named(name.lower(), page, pages.get_template("feedback.md"), grade):
            returned[name] = content
        else:
            by_hand.append(grade)
    files.write(out / "feedback.zip", _zipped(returned))

    current = {(out / "feedback" / name).stat().st_ino for name in names.values()}
    for path in (out / "feedback").glob("*.html"):  # of students whose record was deleted
        if path.is_file() and path.stat().st_ino not in current and SIGNATURE in path.read_bytes():
            path.unlink()
    return by_hand


def _as_named(name: str, page: str, text: jinja2.Template, grade: Grade) -> str | bytes | None:
    """Canvas gives a returned file the name of the one handed in, so it must be of that kind."""
    if name.endswith((".html", ".htm")):
        return page
    if name.endswith(".zip"):
        return _zipped({"feedback.html": page})
    if name.endswith(NOTEBOOKS):
        new = nbformat.v4
        cell = new.new_markdown_cell(text.render(grade=grade), id="feedback")  # type: ignore[no-untyped-call]
        return str(nbformat.writes(new.new_notebook(cells=[cell], metadata=KERNEL)))  # type: ignore[no-untyped-call]
    if name.endswith((".py", ".txt", ".md")):
        return textwrap.indent(text.render(grade=grade), "# " * name.endswith(".py"))
    return None


def _zipped(contents: dict[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            content = content.encode(errors="replace") if isinstance(content, str) else content
            archive.writestr(name.encode(errors="replace").decode(), content)
    return data.getvalue()


def _plain(text: str) -> str:
    """Markdown that reads as this text."""
    text = re.sub(r"([\\`*_\[\]|~#])", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("$", "<span>&#36;</span>")


def _untagged(text: str) -> str:
    """A teacher's text as Markdown that keeps its formulas, but opens no tag or picture."""

    def words(plain: str) -> str:
        return "  \n".join(" ".join(map(_plain, line.split(" "))) for line in plain.split("\n"))

    return "".join(
        words(piece)
        if isinstance(piece, str)
        else re.sub(r"(<(?=[A-Za-z/!?])|!(?=\[))", r"\1 ", markdown.in_dollars(piece))
        for piece in markdown.pieces(text)
    )


def _block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
