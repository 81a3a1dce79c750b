"""A student's grade: the score for their code, and the teacher's marks for written answers."""

from dataclasses import dataclass, field

from ..files import number
from ..source.assignment import Part
from .autograde import CodeScore
from .marks_csv import Mark

GRADED, PROVISIONAL = "graded", "provisional"


@dataclass
class WrittenAnswer:
    question: Part
    text: str
    key: str
    mark: Mark = field(default_factory=Mark)
    pictures: dict[str, str] = field(default_factory=dict)  # those that are not in its text
    changed: bool = False  # whether only another version of it has a mark
    elsewhere: str = ""  # where else the student may have answered

    @property
    def blank(self) -> bool:
        return not self.text and not self.pictures

    @property
    def remark(self) -> str:
        """What feedback says of it."""
        if self.mark.comment:
            return self.mark.comment
        if self.blank:
            return "No written answer was found."
        waiting = self.mark.points is None
        return "Your teacher will mark this answer." if waiting else "Marked by your teacher."


@dataclass
class Grade:
    """What one version earns. The version that counts also lists the others."""

    student: str
    version: str
    file: str
    late: bool
    details: dict[str, str]  # what the platform says of the student and the attempt
    problem: str = ""  # the status of a submission that has no score
    result: CodeScore | None = None
    written: list[WrittenAnswer] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # the student's own cells
    notes: list[str] = field(default_factory=list)  # for the student and the teacher
    cautions: list[str] = field(default_factory=list)  # for the teacher alone
    news: list[str] = field(default_factory=list)  # what this run has changed
    documents: list[str] = field(default_factory=list)  # came with the notebook, and are not shown
    versions: list["Grade"] = field(default_factory=list)  # oldest first, this one among them
    choice: str = ""  # why this version counts, if another has a score too
    doubtful: bool = False  # whether the teacher should look at that choice
    pinned: bool = False
    reply: str = ""  # the name under which Canvas or Moodle takes its feedback

    @property
    def waiting(self) -> list[Part]:
        return [answer.question for answer in self.written if answer.mark.points is None]

    @property
    def status(self) -> str:
        return self.problem or (PROVISIONAL if self.waiting else GRADED)

    @property
    def unmarked(self) -> float | None:
        """The points that still wait for the teacher."""
        return sum(question.points for question in self.waiting) if self.result else None

    @property
    def score(self) -> float | None:
        marks = sum(answer.mark.points or 0 for answer in self.written)
        return self.result.score + marks if self.result else None

    @property
    def concerns(self) -> list[str]:
        """Why the teacher should look at this student."""
        low = self.result and 2 * self.result.score < self.result.max_score
        reasons = self.notes + [self.choice] * self.doubtful + self.cautions
        return reasons + ["Under half of the coding marks."] * bool(low)

    @property
    def outcome(self) -> str:
        """The score in a few words."""
        if self.score is None:
            return f"no score ({self.problem})"
        return number(self.score) + (
            f" and {number(self.unmarked)} to mark" if self.unmarked else ""
        )

    def task(self, name: str) -> float | None:
        """A task's points, or None until all of it has been marked."""
        if self.result is None or any(question.task == name for question in self.waiting):
            return None
        marks = (a.mark.points or 0 for a in self.written if a.question.task == name)
        return self.result.tasks.get(name, 0) + sum(marks)
