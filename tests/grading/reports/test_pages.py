"""What students write stays text, in the tables and in a browser."""

from grading.sample import attempt, read_csv

from regress_course.files import csv_text

TAG = "<img src=x onerror=document.title=1>"
PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def test_formulas_stay_text():
    row = ["=1+1", " +1", "\t@a", "-1", "a;=1", "Ann-Marie", -1.5, None]
    assert csv_text([row]) == "'=1+1,'+1,'@a,'-1,a;'=1,Ann-Marie,-1.5,\r\n"


def test_awkward_names_keep_their_own_rows_marks_and_pages(term, origin):
    names = ["=1+1", "+1+1", "Ann?", "ann*", "007", "a" * 240]
    term.hand_in({f"{name}.ipynb": b"" for name in names})
    term.hand_in({"=1+1.ipynb": attempt(origin)})
    assert set(term.grade()) == {"'=1+1", "'+1+1", *names[2:]}
    assert len({path.name.lower() for path in term.out.glob("feedback/*")}) == len(names)
    assert [row["student"] for row in read_csv(term.marks)] == ["'=1+1"]
    term.mark({"'=1+1": "4"})
    assert term.grade()["'=1+1"]["score"] == "10"


def test_pages_show_markup_as_text_and_typeset_proofs(term, origin, page):
    proof = (
        f"{TAG} $x^2 < {TAG}$ [a](javascript:alert(1)) $\\href{{javascript:alert(1)}}{{b}}$\n\n"
        "So \\begin{align}a &= b\\end{align}\n\n![photo](attachment:p.gif)"
    )
    notebook = attempt(origin, proof=proof, slope=f"raise ValueError('{TAG}')")
    notebook.cells[-1].attachments = {"p.gif": {"image/gif": PIXEL}}
    term.hand_in({f"{TAG}.ipynb": notebook})
    term.grade()
    term.mark({TAG: "1"}, comment=TAG)
    term.grade()
    for path in [
        *term.out.glob("feedback/*"),
        term.out / "summary.html",
        term.out / "written.html",
    ]:
        page.goto(path.as_uri())
        assert TAG in page.inner_text("main")
        assert page.locator("img[onerror]").count() == 0
    page.wait_for_selector(".answer mjx-container[display] [data-mml-node=mtable]")
    assert page.locator(".answer a").count() == 0
    assert page.locator(".answer img").evaluate("image => image.naturalWidth") == 1


def test_a_students_macros_stay_in_their_own_answer(term, origin, page):
    proofs = {"ann": r"$\renewcommand{\alpha}{7}$ $\alpha$", "bob": r"$\alpha$"}
    term.hand_in({f"{name}.ipynb": attempt(origin, proof=proofs[name]) for name in proofs})
    term.grade()
    page.goto((term.out / "written.html").as_uri())
    page.wait_for_selector("article:last-child mjx-container [data-mml-node=mi]")
    assert page.locator("article:first-child [data-mml-node=mn]").count() == 1
