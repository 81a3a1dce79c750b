"""How a slide script is read, and where optional sections begin and end."""

import re

import pytest
from nbformat import v4

from book._ext.optional import optional_cells
from book._slides.pieces import blocks, passages
from book._slides.script import PAUSE, Pull, read

OPTIONAL = "\n\n**Optional.** For the keen."


def cells(*sources):
    return [v4.new_markdown_cell(source, id=f"c{at}") for at, source in enumerate(sources)]


def scripted(script):
    return [v4.new_markdown_cell("Prose.", id="culprit", metadata={"slides": script})]


def test_a_script_gives_titles_minutes_bodies_and_notes():
    fence = "```\n## not a title (1 min)\n@decorator\nNotes: $\n```"
    first, second = read(
        scripted(
            "## Halve $f(x)$ (twice) (1.5 min)\n\n- a\n- b\n. . .\n@formula 2\n@thm-one\n"
            f"Notes: Ask.\nThen wait.\n\n## Code (2 min)\n{fence}"
        )
    )
    assert (first.title, first.minutes, first.notes) == (
        "Halve $f(x)$ (twice)",
        1.5,
        "Ask.\nThen wait.",
    )
    assert first.body == ["- a\n- b", PAUSE, Pull("formula", 2), Pull("thm-one")]
    assert (second.body, second.notes) == ([fence], "")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("Words first.\n## A (1 min)", "must open like"),
        ("## No minutes", "must open like"),
        ("## A (1 min)\n@formulas", "@formulas is not a label"),
        ("## A (1 min)\n@figure", "a markdown cell has only"),
        ("## A (1 min)\n@formula and more", "is not a label"),
        ("## A (1 min)\nNotes: Ask.\n@formula", "before the notes"),
        ("## A (1 min)\n@predict\n. . .\n@notice", "share a slide with its answer"),
        ("## A (1 min)\nBy {eq}`eq-one`.", "plain Markdown"),
        ("## A (1 min)\nLet $x be small.", "$ is never closed"),
        ("## A (1 min)\n```\nx = 1", "fence in its slides is never closed"),
        (["## A (1 min)"], "one string"),
    ],
)
def test_a_fault_names_its_cell_and_its_cause(script, cause):
    with pytest.raises(ValueError, match=f"^Cell culprit.*{re.escape(cause)}"):
        read(scripted(script))


def test_an_optional_section_runs_to_the_next_heading_that_is_not_below_it():
    chapter = cells(
        "# Title\n\n## Core",
        f"(label)=\n## Extra{OPTIONAL}",
        "Prose.\n\n### Below it\n\n```python\n## a comment\n```",
        f"## Core again\n\nProse.{OPTIONAL}",
        f"### Aside{OPTIONAL}",
        f"### Another{OPTIONAL}",
        "### The end",
    )
    assert optional_cells(chapter) == {"c1", "c2", "c4", "c5"}


@pytest.mark.parametrize(
    "sources", [["# T", f"Prose.\n\n## Extra{OPTIONAL}"], [f"## Extra{OPTIONAL}", "More.\n## Core"]]
)
def test_a_cell_may_not_be_partly_optional(sources):
    with pytest.raises(ValueError, match=r"Cell c1: .* must start its cell"):
        optional_cells(cells(*sources))


def test_a_long_paragraph_of_a_proof_is_cut_between_sentences_and_loses_nothing():
    long = "This sentence runs on for quite long enough to be a step of the proof."
    parts = [
        f"Take <em>x. Y</em> &lt; 1. {long} ",
        f"Put (as before. {long} That is all) <span class='math'>\\(a. B\\)</span>. ",
        f"{long} Done.",
    ]
    (paragraph,) = blocks(f"<p>{''.join(parts)}</p>")
    assert passages(paragraph) == blocks("".join(f"<p>{part}</p>" for part in parts))
