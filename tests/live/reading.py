"""A small book to work in, and what a reader does on its pages."""

import json
import shutil
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.book.course import ROOT, SmallBook

HANDOUT = "assignments/release/least_squares/least_squares"
PATIENCE = 90_000  # Milliseconds, for Python to start on a busy machine.
EXERCISE = "```{exercise}\n:label: ex-descent-by-hand\nTake two steps.\n```"
STARTER = 'w1 = w2 = costs = ...\nrl.check("descent-by-hand", w1=w1, w2=w2, costs=costs)'
RIGHT = STARTER.replace(
    "w1 = w2 = costs = ...", "w1, w2, costs = [0.5, 2.5], [0.5, 7 / 3], [1, 1 / 6, 11 / 108]"
)
CELLS = {
    "imports": "import regresslib as rl\nfrom regresslib.figures import Plot, Slider, animate",
    "data": "size = 3\nrows = [1]",
    "aside": 'print("aside")',
    "function": "def scaled(value):\n    return size * value",
    "resize": "size = size + 1",
    "grow": "rows.append(2)\nprint(rows)",
    "result": "print(scaled(10))",
    "figure": 'plot = Plot("x", "y").line([0, 1], lambda s: [0, s.a * size])\n'
    'animate([plot], {"a": Slider("a", [1, 2, 3])}, readout=lambda s: {"rise": s.a * size})',
    "starter": STARTER,
    "last": "print(size)",
    "table": "import pandas",
}
TAGS = {"starter": ["exercise"], "table": ["needs-notebook"]}
MOST_TYPED = 100  # characters
LINE_LENGTH = """() => {
  const lines = [...document.activeElement.querySelectorAll(".cm-line")];
  return lines.find((line) => line.contains(getSelection().focusNode)).textContent.length;
}"""
FINISHED = """(name) => !document.querySelector(".rl-progress")
  && !document.getElementById(`cell-${name}`).textContent.includes("Waiting for another cell")"""

expect.set_options(timeout=PATIENCE / 3)


class Published:
    """A book that has been built in a folder."""

    def __init__(self, folder):
        self.folder, self.site = folder, folder / "_build/html"

    def url(self, page="lectures/one"):
        return (self.site / f"{page}.html").as_uri()


class Workbook(SmallBook, Published):
    """One chapter, whose cells are `CELLS`, and the first assignment."""

    def __init__(self, folder):
        super().__init__(folder)
        self.config["repository"]["url"] = "https://github.com/owner/course"
        handout = folder / f"{HANDOUT}.ipynb"
        handout.parent.mkdir(parents=True)
        shutil.copy(ROOT / f"{HANDOUT}.ipynb", handout)
        chapters = f"[file: lectures/one, file: {HANDOUT}]"
        (folder / "_toc.yml").write_text(f"{{format: jb-book, root: index, chapters: {chapters}}}")

    def publish(self, cells=CELLS):
        made = []
        for name, code in cells.items():
            made += [EXERCISE] * (name == "starter")
            metadata = {"tags": TAGS.get(name, [])}
            made.append(nbformat.v4.new_code_cell(code, id=name, metadata=metadata))
        self.write(*made)
        self.html()
        return self


def cell(page, name):
    return page.locator(f"#cell-{name}")


def press(within, label):
    within.get_by_role("button", name=label, exact=True).click()


def editor(page, name):
    """A cell's editor, once it has loaded."""
    cell(page, name).get_by_role("textbox").focus()
    content = cell(page, name).locator(".cm-content")
    content.wait_for()
    return content


def type_lines(page, text):
    """Type at the caret, key by key, and correct the editor's indentation as a person would."""
    first, *rest = text.split("\n")
    page.keyboard.type(first)
    for line in rest:
        page.keyboard.press("Enter")
        wanted = len(line) - len(line.lstrip())
        while (given := page.evaluate(LINE_LENGTH)) > wanted:
            page.keyboard.press("Backspace")
        page.keyboard.type(line[given:])


def write(page, name, text):
    """Put this in place of a cell's text: by its keys if it is short, and else as a paste."""
    editor(page, name).press("ControlOrMeta+a")
    if len(text) <= MOST_TYPED:
        type_lines(page, text)
    else:
        page.keyboard.insert_text(text)


def source(page, name):
    """Exactly what a cell's editor holds."""
    return "\n".join(editor(page, name).locator(".cm-line").all_text_contents())


def expect_source(page, name, text):
    expect(cell(page, name).locator(".cm-line")).to_have_text(text.split("\n"))


def run(page, name, text=None):
    """Run a cell, after typing `text` in place of its code, and return its output."""
    if text is not None:
        write(page, name, text)
    editor(page, name).press("Shift+Enter")
    page.wait_for_function(FINISHED, arg=name, polling=25, timeout=PATIENCE)
    return cell(page, name).locator(".cell_output")


def download(page, folder, label="Download my notebook"):
    with page.expect_download() as arriving:
        page.get_by_text(label, exact=True).click()
    path = Path(folder, arriving.value.suggested_filename)
    arriving.value.save_as(path)
    return path


def open_file(page, content, name="mine.ipynb"):
    """Open a notebook, given as its path, its bytes or its JSON value."""
    if isinstance(content, Path):
        file, name = content, content.name
    else:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        file = {"name": name, "mimeType": "application/json", "buffer": data}
    with page.expect_file_chooser() as asking:
        press(page, "Open a notebook")
    asking.value.set_files(file)
    return notice(page, name)


def notice(page, words):
    message = page.locator(".rl-message", has_text=words)
    message.wait_for(timeout=PATIENCE)
    return message
