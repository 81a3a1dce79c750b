"""Tables as spreadsheets save them, split by Papa Parse as in the book, and as in a notebook."""

import json

import numpy as np
import pytest

from book.tools import javascript
from regresslib._playground.csv_file import DELIMITERS, CsvFile

ROWS = [[1.5, 1200], [2.25, -3400.5], [4, 0.125]]
SAME = {
    "clean": "x,y\n1.5,1200\n2.25,-3400.5\n4,0.125\n",
    "semicolons": "x;y\r\n1,5;1.200\r\n2,25;-3.400,5\r\n4;0,125\r\n",
    "titles": "Trial 3, by day;;\n;;\nx;y;\n1,5;1200;\n;;\n\n2,25;-3400,5;\n4;0,125;\n;;\n",
    "pasted": "x\ty\n1,5\t1\u202f200\n2,25\t−3\u00a0400,5\n4\t12,5 %",
    "quoted": 'x,y\n"1,5","1200"\r\n"2,25","-3400,5"\r4,"0,125"',
    "money": 'x,y\n1.5,"£1,200.00"\n2.25,"-£3,400.50"\n4,1.25E-01\n',
    "settings above": "Meter,A7\nGain,5\n\nx,y\n1.5,1200\n2.25,-3400.5\n4,0.125\n",
    "totals": "who,x,y\na,1.5,1200\nA Total,1.5,1200\nb,2.25,-3400.5\nc,4,.125\nSum,7,8\nBy me",
    "gaps": "x,y\n9,\nNA,n/a\n1.5,1200\n2.25,-3400.5\n#N/A,1\n4,0.125\n",
    "categories": "k,x,y\naverage,1.5,1200\ngood,2.25,-3400.5\naverage,4,0.125\n",
}
REFUSED = {
    'x,y\n1,"1,234"\n2,"5,678"': "Row 2 .* 1,234, which is 1234 .* and 1.234 .* Choose the decimal",
    "x;y\n1;2\n2;5.678": "Row 3 .* 5.678, which is 5.678 .* and 5678 .* Choose the decimal",
    "x;y\n1,5;2\n2;5.5": "Row 3 .* '5.5' in y, which is not a number with a decimal comma",
    "x,y\n\n1O,2\n3,4\n5,6\n7,8": "Row 3 .* '1O' in x, which is not a number",
    "x,y\n1,2\n3,1e999\n5,6\n7,8": "Row 3 .* '1e999' in y",
    "x,y\n1,2\n3,4,5\n6,7": "Row 3 .* more cells than the 2 that have names",
    'x,y\n1,2\n"3,4\n5,6': "Row 3 has a quotation mark out of place",
    "x y\n1 2\n3 4": "lacks the two columns",
    "": "lacks the two columns",
    ",".join("1" * 101): "101 columns, and the limit is 100",
}
SPLIT = """
import { split } from "./_live/table.js";
const [texts, delimiters] = JSON.parse(Deno.args[0]);
const attempt = (text) => {
  try { return split(text, delimiters) } catch ({ message }) { return { message } }
};
console.log(JSON.stringify(texts.map(attempt)));
"""


@pytest.fixture(scope="module", params=["book", "notebook"])
def split(request):
    """A function from a file's name and text to its cells."""
    if request.param == "notebook":
        return CsvFile.of_text
    texts = [*SAME.values(), *REFUSED]
    javascript.install()
    said = javascript.deno("eval", "--frozen", SPLIT, json.dumps([texts, list(DELIMITERS)]))
    results = dict(zip(texts, json.loads(said), strict=True))

    def by_papa_parse(name, text):
        if "message" in results[text]:
            raise ValueError(results[text]["message"])
        return CsvFile(name, **results[text])

    return by_papa_parse


def read(text, split=CsvFile.of_text, decimal="automatic", first_row="automatic"):
    table = split("t.csv", text).table(decimal, first_row)
    rows, gaps = table.pick(table.names)
    return table.names, rows.tolist(), f"{table.note} {gaps}"


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_same_numbers(split, form):
    assert read(SAME[form], split)[:2] == (["x", "y"], ROWS)


@pytest.mark.parametrize("text", REFUSED, ids=range(len(REFUSED)))
def test_a_refusal_names_the_cause(split, text):
    with pytest.raises(ValueError, match=REFUSED[text]):
        read(text, split)


@pytest.mark.parametrize(
    "form, said",
    [
        ("semicolons", "comma, so 1.200 is 1200"),
        ("totals", "rows 3, 6, 7. Not numbers, so not offered: who"),
        ("gaps", "3 rows with no x or y"),
    ],
)
def test_what_was_decided_or_left_out_is_said(form, said):
    assert said in read(SAME[form])[2]


def test_the_reader_settles_a_doubtful_number_and_a_doubtful_first_row():
    assert read("x;y\n1;1,234", decimal="point")[1] == [[1, 1234]]
    assert read("x;y\n1;1,234", decimal="comma")[1] == [[1, 1.234]]
    names, rows, said = read("2019,2020\n1,2")
    assert (names, rows) == (["column 1", "column 2"], [[2019, 2020], [1, 2]])
    assert "row 1 is a point" in said
    assert read("2019,2020\n1,2", first_row="names")[:2] == (["2019", "2020"], [[1, 2]])


def test_units_join_their_names_and_twin_names_are_told_apart():
    assert read("t,v\ns,m/s\n1,2\n3,4")[:2] == (["t s", "v m/s"], [[1, 2], [3, 4]])
    assert read("a,a\n1,2")[:2] == (["a [1]", "a [2]"], [[1, 2]])


def test_the_limit_on_rows_is_exact():
    assert np.shape(read("1,2\n" * 200_000)[1]) == (200_000, 2)
    with pytest.raises(ValueError, match="limit of 200,000"):
        read("1,2\n" * 200_001)
