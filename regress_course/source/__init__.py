"""The teacher's source notebooks, and the handouts made from them.

`assignment` reads a source and makes its handout, with the `data` files beside it and a `stamp`
that identifies it. `release` finds and writes them in the assignments folder. `code` finds the
names that a cell defines and uses.
"""
