"""Photographs and formulas reach the teacher, however the editor wrote them."""

import base64
import io
import random

import pytest
from grading.sample import attempt, code, read_csv, zipped
from PIL import Image

from regress_course.reports import markdown


def png(width, height=1):
    data = io.BytesIO()
    noise = random.Random(0).randbytes(3 * width * height)
    Image.frombytes("RGB", (width, height), noise).save(data, "png")
    return data.getvalue()


def encoded(width, height=1):
    return base64.b64encode(png(width, height)).decode()


LINKS = [
    ('<img src="attachment:a.png" width=400>', "a.png"),
    ("<center>\n<IMG alt='1' SRC=attachment:a.png>\n</center>", "a.png"),
    ("<p>\n\n    <img src='attachment:a&amp;b.png' />\n</p>", "a&b.png"),
    ("![](attachment:my proof.png)", "my proof.png"),
    ("![](attachment:my%20proof.png)", "my proof.png"),
    ("![](attachment:my%20proof.png)", "my%20proof.png"),
    ("![IMG (1).png](<attachment:IMG (1).png>)", "IMG (1).png"),
    ("![](attachment:IMG%20(1).png)", "IMG (1).png"),
    ('![](attachment:é.png "My proof")', "e\u0301.png"),
    ("![a][1]\n\n[1]: attachment:a.png", "a.png"),
]


def test_photographs_are_shown(term, origin, page):
    work = attempt(origin, proof="Photographs:")
    for width, (text, name) in enumerate(LINKS, 1):
        bundle = {name: {"image/png": encoded(width)}}
        work.cells.append({"cell_type": "markdown", "source": text, "attachments": bundle})
    shown = code("Image('gone.png')")
    shown.outputs = [{"output_type": "display_data", "data": {"image/png": encoded(26)}}]
    wrapped = base64.encodebytes(png(27, 9)).decode()
    by_code = attempt(origin, proof=f'<img src="data:image/png;base64,{wrapped}">')
    by_code.cells.append(shown)
    term.hand_in(
        {
            "ann.ipynb": work,
            "bob.ipynb": attempt(origin, proof=f"![](data:image/png;base64,{encoded(900, 800)})"),
            "cy/hw.ipynb": attempt(
                origin, proof=r"![](C:\Users\cy\proof.png) ![](http://a.invalid)"
            ),
            "cy/proof.png": png(21),
            "di_4_41_hw.ipynb": attempt(origin, proof=None),
            "di_4_42_IMG 1.PNG": png(22),
            "ed.zip": zipped({"hw.ipynb": attempt(origin), "a/1.png": png(23), "b/1.png": png(24)}),
            "flo.ipynb": attempt(origin, proof='<img src="page%201.png">'),
            "page 1.png": png(25),
            "gus.ipynb": by_code,
        }
    )
    assert {row["status"] for row in term.grade().values()} == {"provisional"}
    page.goto((term.out / "written.html").as_uri())
    widths = "all => all.map(a => [...a.querySelectorAll('img')].map(i => i.naturalWidth))"
    found = [sorted(each) for each in page.locator(".answer").evaluate_all(widths)]
    assert found == [list(range(1, 11)), [900], [21], [22], [23, 24], [25], [26, 27]]
    assert len(page.locator("main").text_content()) < 5000


def test_a_photograph_sent_afterwards_is_shown_and_marked_afresh(term, origin):
    term.grade_only({"ann.ipynb": attempt(origin, proof="See the photograph.")})
    term.mark({"ann": "0"})
    row = term.grade_only({"proof.png": png(3), "proof.heic": b"x"}, folder="ann")["ann"]
    assert (row["status"], len(read_csv(term.marks))) == ("provisional", 2)
    assert encoded(3) in term.page("written.html")
    assert 'download="proof.heic"' in term.page("written.html")


def test_a_repair_keeps_the_photograph_beside_the_damaged_file(term, origin):
    term.grade_only({"ann_1_11_hw.ipynb": b"{", "ann_1_12_proof.png": png(3)})
    term.grade_only({"hw.ipynb": attempt(origin)}, folder="ann_1")
    assert encoded(3) in term.page("written.html")


@pytest.mark.parametrize("before", ["So\n", "So ", "So\n\n", "1. So\n", ""])
@pytest.mark.parametrize("line", ["- b", "+ b", "=", "* b * c", "> b", "# b", "b_1 \\\\ c_2"])
def test_a_displayed_formula_keeps_every_sign(before, line):
    formula = f"\na\n{line}\n"
    page = markdown.render(f"{before}$${formula}$$\nand so on")
    assert f'"math">\\[{formula.replace(">", "&gt;")}\\]</span>\nand so on' in page


def test_a_comment_has_its_formulas_typeset_and_the_rest_as_typed():
    page = markdown.comment(r"2*x*y <b> $w^2 < \text{<i>} \href{http://a.invalid}{1}$ $\frac{$")
    assert page.startswith("2*x*y &lt;b&gt; <math") and page.endswith(r"</math> $\frac{$")
    assert "<msup><mi>w</mi><mn>2</mn></msup><mo>&lt;</mo><mtext>&lt;i&gt;</mtext>" in page
    assert "a.invalid" not in page


def test_long_words_fit_a_phone(term, origin, new_page):
    word = "W" * 120
    term.hand_in({f"{word}.ipynb": attempt(origin, slope=f"raise ValueError('{word}')")})
    term.hand_in({f"{word} (1).ipynb": attempt(origin, proof=f"{word} $${'x + ' * 60}$$")})
    term.grade()
    term.mark({word: "1"}, comment=f"{word} ${'x + ' * 60}$")
    term.grade()
    page = new_page(viewport={"width": 360, "height": 700})
    for path in term.out.glob("**/*.html"):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name
    page.goto(next(term.out.glob("feedback/*")).as_uri())
    headings = ["The slope", "The error", "The best slope for the data", "A proof"]
    assert page.locator("h2 > :first-child").all_inner_texts() == headings
