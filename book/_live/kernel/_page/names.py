"""Which variables a cell reads, and which it binds or may change.

The page uses these to run just the cells that another needs. A change made through a second name
for the same object, or by a function to its argument, is not seen.
"""

import ast

# A call that is a statement of its own, as in `plot.line(...)`, changes its object, unless that
# is one of these modules. The methods below change it wherever they are called.
MODULES = {"np", "anp", "rl", "plt"}
CHANGING = {
    *["append", "extend", "insert", "pop", "popitem", "setdefault", "update", "add", "remove"],
    *["normal", "standard_normal", "uniform", "random", "integers", "choice", "permutation"],
    *["shuffle", "seed", "sort", "reverse", "clear", "fill"],
}
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def root(node: ast.AST) -> set[str]:
    """The name at the start of `a.b[0].c()`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


class Scope(ast.NodeVisitor):
    """Follows one scope's code in the order that it runs."""

    def __init__(self, *body: ast.AST, given: frozenset[str] = frozenset()) -> None:
        self.reads: set[str] = set()  # Used before they are surely bound.
        self.bound = set(given)
        self.sure = set(given)
        self.changed: set[str] = set()
        self.declared_global: set[str] = set()
        self.effects: dict[str, set[str]] = {}  # What each function changes when it is called.
        self.follow(*body)

    def follow(self, *nodes: ast.AST | None) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def read(self, names: set[str]) -> None:
        self.reads |= names - self.sure

    def bind(self, name: str) -> None:
        self.bound.add(name)
        self.sure.add(name)

    def change(self, names: set[str]) -> None:
        self.read(names)
        self.changed |= names

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                self.bind(name)
            # A generator changes with every draw, wherever it is passed.
            case ast.Name(id=name) if isinstance(node.ctx, ast.Del) or "rng" in name.split("_"):
                self.change({name})
            case ast.Name(id=name):
                self.read({name})
            case ast.alias(name=name, asname=alias):
                self.bind(alias or name.partition(".")[0])
            case ast.Global(names=names):
                self.declared_global |= set(names)
            case ast.Assign(targets=targets, value=value):
                self.follow(value, *targets)
                if isinstance(value, ast.Lambda):
                    self.define(value, *root(targets[0]))
            case ast.AnnAssign(target=target, value=value) | ast.NamedExpr(target, value):
                self.follow(value, target)
            case ast.AugAssign(target=target, value=value):
                self.change(root(target))
                self.follow(value, target)
            case ast.For() | ast.comprehension():
                rest = node.ifs if isinstance(node, ast.comprehension) else node.body + node.orelse
                self.follow(node.iter, node.target, *rest)
            case ast.If() | ast.While() | ast.ExceptHandler() | ast.match_case():
                # If this code is skipped, the names that it binds keep their earlier values.
                before = set(self.sure)
                self.generic_visit(node)
                self.reads |= self.sure - before
                self.sure = before
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.follow(*node.decorator_list)
                self.define(node, node.name)
                self.bind(node.name)
            case ast.Lambda():
                self.define(node)
            case ast.ClassDef():
                self.follow(*node.decorator_list, *node.bases)
                self.reads |= Scope(*node.body).reads
                self.bind(node.name)
            case _ if isinstance(node, Comprehension):
                made = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                inner = Scope(*node.generators, *made)
                self.read(inner.reads)
                self.change(inner.changed - inner.bound)
            case _:
                self.change(changed_by(node))
                self.generic_visit(node)

    def define(self, node: Function, name: str | None = None) -> None:
        self.follow(*node.args.defaults, *node.args.kw_defaults)
        given = frozenset(arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg))
        inner = Scope(*(node.body if isinstance(node.body, list) else [node.body]), given=given)
        local = inner.bound - inner.declared_global
        changed = (inner.changed | inner.declared_global) - local
        self.change(changed)
        looked_up = inner.reads - local - {name}
        self.read(looked_up)
        if name:  # It may be called from a later cell, and look its names up then.
            self.reads |= looked_up
            self.effects[name] = changed


def changed_by(node: ast.AST) -> set[str]:
    """The variable that this piece of code changes in place, if any."""
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            return root(node)
        case ast.Call(func=ast.Attribute(attr=method, value=ast.Name(id="np" | "anp"))):
            return root(node) if method in ("set_printoptions", "seterr") else set()
        case ast.Call(func=ast.Attribute(attr=method, value=owner)) if method in CHANGING:
            return set() if isinstance(owner, ast.Call) else root(owner)
        case ast.Expr(value=ast.Call(func=ast.Attribute())):
            return root(node.value) - MODULES
        case ast.keyword(arg="out", value=value):
            return root(value)
    return set()


def analyse(sources: list[str]) -> list[dict[str, list[str]]]:
    """For each cell, in order, what it `reads` and `writes`. One that cannot run has neither."""
    found = []
    effects: dict[str, set[str]] = {}
    for source in sources:
        try:
            body = ast.parse(source).body
            # A last line such as `fit.predict(x)` is there for its value.
            cell = Scope(
                *body[:-1], *(s.value if isinstance(s, ast.Expr) else s for s in body[-1:])
            )
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            cell = Scope()
        called = set().union(*(effects.get(name, ()) for name in cell.reads))
        writes = cell.bound | cell.changed | called
        found.append({"reads": sorted(cell.reads | called), "writes": sorted(writes)})
        effects |= {name: set() for name in cell.bound} | cell.effects
    return found
