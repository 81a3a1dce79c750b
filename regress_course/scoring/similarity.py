"""Finding answers that are the same apart from names and layout, for the teacher to look at.

Each answer is reduced to one form and looked up, so the work grows in step with the class.
"""

import ast
import re
import warnings
from dataclasses import dataclass, field, replace

from ..source import code
from ..source.assignment import Assignment
from ..submissions import images
from .grades import Grade

# Below these sizes, people who work alone often write the same thing.
MIN_NODES = 60  # of a syntax tree
MIN_WORDS = 40
MAX_CHARACTERS = 20_000  # of a cell


@dataclass
class Match:
    answers: list[str]
    solution: bool = False  # whether the teacher's own answer has this form
    grades: list[Grade] = field(default_factory=list)


def matches(assignment: Assignment, grades: list[Grade]) -> list[Match]:
    found: dict[tuple[str, str | None], Match] = {}
    for part in assignment.parts:
        if part.role == "answer":
            names = code.defined(part.public) or code.defined(part.source)
            own, blank = shape([part.source], names), shape([part.public], names)
            forms = [(grade, shape(grade.code, names)) for grade in grades]
        elif part.role == "written":
            own, blank = wording(part.model_answer), wording(part.public)
            answers = ((g, a) for g in grades for a in g.written if a.question is part)
            forms = [(grade, wording(answer.text)) for grade, answer in answers]
        else:
            continue
        for grade, form in forms:
            if form not in (None, blank):
                found.setdefault((part.id, form), Match([part.id], form == own)).grades.append(
                    grade
                )
    groups: dict[tuple[object, ...], Match] = {}  # one for all that the same people share
    for match in found.values():
        # The members of a team hand in one file between them.
        if match.solution or len({grade.file for grade in match.grades}) > 1:
            people = (match.solution, *(grade.student for grade in match.grades))
            groups.setdefault(people, replace(match, answers=[])).answers += match.answers
    return list(groups.values())


def wording(text: str) -> str | None:
    """A written answer's words and pictures, without case, spacing or punctuation."""
    photographs = [match[2] for match in images.INLINE.finditer(text)]
    words = re.findall(r"[^\W_]+", images.INLINE.sub("", text).casefold())
    if photographs:
        return " ".join(sorted(photographs))
    return "".join(words) if len(words) >= MIN_WORDS else None


def shape(cells: list[str], names: set[str]) -> str | None:
    """The code that defines these names, without comments, printing or its own choice of names."""
    cell = next((cell for cell in reversed(cells) if code.defined(cell) & names), "")
    if len(cell) > MAX_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(re.sub(r"(?m)^[%!].*", "", cell)).body
        functions = [s for s in body if isinstance(s, ast.FunctionDef) and s.name in names]
        tree = _Plain().visit(ast.Module([*functions] or body, []))
        nodes = [node for node in ast.walk(tree) if not isinstance(node, ast.expr_context)]
        _rename(nodes)
        return ast.dump(tree) if len(nodes) >= MIN_NODES else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Plain(ast.NodeTransformer):
    """Drops what does not change the result."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        call = node.value
        return node if isinstance(call, ast.Call) and ast.unparse(call.func) != "print" else None

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        blank = isinstance(node.value, ast.Constant) and node.value.value is None
        return None if blank else self.generic_visit(node)

    def visit_Import(self, node: ast.AST) -> None:
        return None

    visit_ImportFrom = visit_Pass = visit_Import

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


def _rename(nodes: list[ast.AST]) -> None:
    """Number the names that the code itself binds, in the order of their first binding."""
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in nodes if type(node) in fields]
    numbers: dict[str, str] = {}
    for node, attribute in named:
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            numbers.setdefault(getattr(node, attribute), str(len(numbers)))
    for node, attribute in named:
        name = getattr(node, attribute)
        setattr(node, attribute, numbers.get(name, name))
