"""What the page is told that each cell reads and writes."""

import pytest

from book._live.kernel._page.names import analyse


@pytest.mark.parametrize(
    ("source", "reads", "writes"),
    [
        ("a = b + 1\nc = a", "b", "a c"),
        ("a = a + 1", "a", "a"),
        ("a += b", "a b", "a"),
        ("a[i] = 1\nb.c.d = 2", "a b i", "a b"),
        ("del a", "a", "a"),
        ("import os.path, numpy as np\nfrom math import pi", "", "np os pi"),
        ("for k in ks:\n    total = k\ntotal", "ks", "k total"),
        ("if a:\n    b = 1", "a b", "b"),
        ("[x * k for x in x]", "k x", ""),
        ("{k: v for k, v in pairs if k}", "pairs", ""),
        ("(n := m) + n", "m", "n"),
        ("def f(x, k=a):\n    y = x + b\n    return f(y * k)", "a b", "f"),
        ("b = 1\ndef f():\n    return b", "b", "b f"),
        ("b = 1\ndraw(lambda s: s.x + b + c)", "c draw", "b"),
        ("class A(B):\n    def m(self):\n        return self, c", "B c", "A"),
        ("plot.line(x).points(y)\nNone", "plot x y", "plot"),
        ("fit.predict(x)", "fit x", ""),
        ("found.append(x)", "found x", "found"),
        ("y = np.append(x, 1)\nnp.testing.assert_equal(x, y)\nrl.check('a')\n1", "np rl x", "y"),
        ("np.set_printoptions(precision=3)", "np", "np"),
        ("np.add(a, b, out=c)", "a b c np", "c"),
        ("x = draws.normal(size=3)", "draws", "draws x"),
        ("x = sample(rng)", "rng sample", "rng x"),
        ("x = np.random.default_rng(0).normal()", "np", "x"),
        ("a = (", "", ""),
        ("a = " + "-" * 100_000 + "1", "", ""),
    ],
    ids=lambda text: text[:30],
)
def test_a_cell_reads_and_writes(source, reads, writes):
    assert analyse([source]) == [{"reads": reads.split(), "writes": writes.split()}]


def test_calling_a_function_changes_what_it_changes_until_its_name_is_reused():
    counter = "def tick():\n    global count\n    count += 1\n    log.append(count)"
    _, call, _, again = analyse([counter, "tick()", "tick = print", "tick()"])
    assert call == {"reads": ["count", "log", "tick"], "writes": ["count", "log"]}
    assert again == {"reads": ["tick"], "writes": []}
