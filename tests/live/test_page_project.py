"""The project is written in its page, and a map keeps its names after an edit."""

import nbformat
from playwright.sync_api import expect

from tests.live.reading import PATIENCE, download, run, write

MAP = 'rl.figures.world_map(table["code"], table["life_expectancy_women_years"], "<i>years</i>")'


def test_a_student_writes_maps_and_hands_in_the_project(site, page, tmp_path):
    page.goto((site / "book/project.html").as_uri())
    write(page, "question", "Does $x$ predict a long life?")
    output = run(page, "checks", MAP)
    expect(output.get_by_role("combobox")).to_be_visible(timeout=PATIENCE)
    output.locator('[data-place^="Algeria"]').hover()
    expect(output.locator(".rl-place")).to_have_text("Algeria: 76")
    expect(output.get_by_text("<i>years</i>")).to_be_visible()

    handed_in = nbformat.read(download(page, tmp_path), as_version=4)
    sources = {cell.id: cell.source for cell in handed_in.cells}
    assert (sources["question"], sources["checks"]) == ("Does $x$ predict a long life?", MAP)
