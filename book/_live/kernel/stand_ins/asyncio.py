"""In place of asyncio, which Pyodide imports slowly as it starts. Cells never await.

The cell runner hides it, so that a cell which imports asyncio is told that it is missing.
"""


def get_event_loop() -> None:
    raise RuntimeError("The Python in this page has no event loop.")
