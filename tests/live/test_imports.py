"""The page's modules import one way, so the decks can run Python without the page's editors."""

import re

from tests.book.course import ROOT

LIVE = ROOT / "book/_live"
ALLOWED = {("ui", "storage"), ("ui", "kernel")}


def test_only_the_user_interface_imports_from_another_folder():
    found = {
        (path.parent.name, (path.parent / target).resolve().parent.name)
        for path in LIVE.glob("*/*.js")
        for target in re.findall(r'(?:from|import) "(\.\./.*?)"', path.read_text("utf-8"))
    }
    assert {pair for pair in found if (LIVE / pair[1]).is_dir()} == ALLOWED
