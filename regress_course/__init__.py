"""The teacher's command, ``regress-course``. It needs the ``grading`` extra; students never do.

Each folder is a stage, and imports only from those before it: `source`, `submissions`, `execution`,
`scoring`, `reports` and `gradebook`. `pipeline` runs the stages for ``grade``, and `cli` parses the
`commands`. All may use `checks`, `files`, `limits` and `tables`.
"""


class GradingError(Exception):
    """The command cannot go on. The message tells the teacher why, and what to do."""


class Ungradable(Exception):
    """One submission cannot be given a score. The rest of the class still can."""

    def __init__(self, status: str, detail: str) -> None:
        super().__init__(f"{status}: {detail}")
        self.status, self.detail = status, detail
