"""The marker's page and the student's preview find the same formulas."""

import pytest
from bs4 import BeautifulSoup

from book.tools import bundle
from regress_course.reports import markdown

CASES = {
    r"$a$ and \(b\), \[c\] and $ d $": [r"\(a\)", r"\(b\)", r"\[c\]", r"\( d \)"],
    "$5 and then $10": [],
    r"It costs $5 or $6, or \$7 and \$8": [],
    "$x$2 and $2y$": [r"\(x\)", r"\(2y\)"],
    "$٥ and $٦": [r"\(٥ and \)"],
    r"$a \$ b$": [r"\(a \$ b\)"],
    r"\\(a\\) and \\[b\\]": [r"\(a\)", r"\[b\]"],
    "$a\nb$": ["\\(a\nb\\)"],
    "$a\n\nb$": [],
    "$a\n \nb$ \\(c\n\nd\\)": [],
    "$$a\n\n- b$$": ["\\[a\n\n- b\\]"],
    r"$$a \text{ if $b$}$$": [r"\[a \text{ if $b$}\]"],
    r"\begin{align*}a &< b\end{align*}": [r"\[\begin{align*}a &< b\end{align*}\]"],
    r"\begin{align}a\end{cases}": [],
    "`$a$`\n\n```\n$$b$$\n```\n\n    $c$": [],
    "~~~\n$a\n~~~\nb$ and c": [],
    "````\n```\n$a\n````\n$b$": [r"\(b\)"],
    "| a | b |\n| - | - |\n| $|x|$ | $y$ |": [r"\(|x|\)", r"\(y\)"],
    '<IMG alt="$a$"> [b](c "$d$")': [],
    "\ue0000\ue000 $a$": [r"\(a\)"],
    f"${'𝑥' * 2000}$": [rf"\({'𝑥' * 2000}\)"],
    f"${'x' * 2001}$": [],
}


def formulas(html):
    assert "\ue000" not in html
    return [span.text for span in BeautifulSoup(html, "html.parser").select(".math")]


@pytest.mark.parametrize("text", CASES, ids=lambda text: text[:30])
def test_the_markers_page(text):
    assert formulas(markdown.render(text)) == CASES[text]


def test_the_students_preview(page):
    page.add_script_tag(content=bundle.esbuild("_live/ui/markup.js", "--global-name=markup"))
    preview = "text => markup.prose(text, {links: true}).innerHTML"
    assert {text: formulas(page.evaluate(preview, text)) for text in CASES} == CASES
