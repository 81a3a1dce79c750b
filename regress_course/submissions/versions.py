"""Everything that a student has handed in, and which version counts.

Nothing is replaced. What counts is worked out afresh from all of it, so that grading a download
again changes nothing, and the order of the runs matters only where no name tells the order.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from .. import files
from ..source.assignment import Assignment
from .notebook import Notebook
from .outcomes import Outcome
from .platforms import Sender, identity


@dataclass(frozen=True)
class Delivery:
    """One arrival of a version."""

    file: str
    sender: Sender
    turn: int = 0  # 1 for the first of this student's deliveries to be graded, and so on


@dataclass
class Record:
    """One version of a student's work, and how its cells ran."""

    student: str
    deliveries: list[Delivery]
    notebook: Notebook | None = None
    problem: tuple[str, str] | None = None  # a status and its cause, if there is no notebook
    size: int = 0  # of the files, to tell unreadable submissions apart
    pictures: dict[str, str] = field(default_factory=dict)  # those beside the notebook, by name
    documents: list[str] = field(default_factory=list)  # the names of others, which are not kept
    fingerprint: str = ""  # of the code, checks, limits and library that gave the outcomes
    outcomes: list[Outcome] = field(default_factory=list)
    migrated: bool = False  # from format 1, and its file has not been read since
    first_read: Notebook | None = None  # the cells as format 1 stored them, if it missed a picture

    @cached_property
    def content(self) -> str:
        """A digest that identical copies share, whatever their names and outputs."""
        if not self.notebook:
            return files.digest(self.problem, self.size, sorted(self.pictures.values()))
        return files.digest(self.notebook.content, sorted(self.pictures.values()))

    @property
    def id(self) -> str:
        # The letter stops a spreadsheet from reading it as a number.
        return "v" + files.digest(identity(self.student), self.content)[:8]

    def complete(self, arrival: "Record") -> bool:
        """If this is the file that a migrated record came from, take the pictures that it lacks."""
        if not self.notebook or not arrival.notebook:
            return False
        digest = files.digest([cell.source for cell in self.notebook.cells])
        if (
            digest != arrival.notebook.format_1_digest
            or self.notebook.seed != arrival.notebook.seed
        ):
            return False
        if self.content != arrival.content:
            self.first_read, self.content = self.notebook, arrival.content
            self.notebook, self.pictures = arrival.notebook, arrival.pictures
        self.migrated = False
        return True

    def obstacle(self, assignment: Assignment) -> tuple[str, str] | None:
        """Why this version can have no score: a status and its cause."""
        if not self.notebook:
            return self.problem
        seed, copy = self.notebook.seed, self.notebook.copy
        if copy not in (None, assignment.copy):
            return "wrong copy", f"its handout is from the private copy whose id is {copy}"
        if seed not in (None, assignment.seed):
            cause = f"its handout had the seed {seed}; this term's is {assignment.seed}"
            return "wrong seed", cause
        return None


@dataclass
class Student:
    name: str
    records: list[Record] = field(default_factory=list)
    pinned: str = ""  # the id of the version that the teacher chose
    former_names: list[str] = field(default_factory=list)  # under which marks may have been given
    replaced: list[str] = field(default_factory=list)  # versions of which format 1 kept a digest

    @property
    def names(self) -> list[str]:
        return [self.name, *self.former_names]

    def receive(self, arrival: Record) -> bool:
        """Take in a record with one delivery, and say whether anything has changed."""
        (delivery,) = arrival.deliveries
        pinned = [record for record in self.records if record.id == self.pinned]
        completed = [old.complete(arrival) for old in self.records if old.migrated]
        self.pinned = pinned[0].id if pinned else self.pinned  # a picture changes the id
        record = next((r for r in self.records if r.content == arrival.content), None)
        sender = delivery.sender
        if record and not {*arrival.documents} <= {*record.documents}:
            record.documents = sorted({*record.documents, *arrival.documents})
            completed.append(True)
        if record is None:
            record = arrival
            record.student, record.deliveries = self.name, []
            self.records.append(record)
        elif not sender.reply + sender.order or sender in (d.sender for d in record.deliveries):
            return any(completed)
        turn = 1 + max((d.turn for r in self.records for d in r.deliveries), default=0)
        if known := [d for d in record.deliveries if d.sender.order == sender.order]:
            turn = known[0].turn  # the same delivery again, with other details
        elif sender.order > max((d.sender.order for d in record.deliveries), default="~"):
            record.notebook = arrival.notebook  # its cells may have been run in another order
        elif arrival.notebook and arrival.notebook.format_1_digest in self.replaced:
            turn = -1
        record.deliveries.append(Delivery(delivery.file, sender, turn))
        return True

    def timeline(self) -> list[tuple[Delivery, Record]]:
        """Oldest first. What has no date, such as a repair, follows all that was graded before."""
        arrivals = [(delivery, record) for record in self.records for delivery in record.deliveries]

        def place(arrival: tuple[Delivery, Record]) -> tuple[str, bool, int]:
            delivery, record = arrival
            if order := delivery.sender.order:  # a damaged file sorts before its repair
                return order, record.notebook is not None, delivery.turn
            before = (d.sender.order for d, _ in arrivals if d.turn < delivery.turn)
            return max(before, default=""), True, delivery.turn

        return sorted(arrivals, key=place)

    def versions(self) -> list[tuple[Delivery, Record]]:
        """Each version with its last delivery, oldest first."""
        last: dict[str, tuple[Delivery, Record]] = {}
        for delivery, record in self.timeline():
            last.pop(record.content, None)  # so that it moves to the end
            last[record.content] = delivery, record
        return list(last.values())

    def counted(self, assignment: Assignment) -> Record:
        """The pinned version, or else the newest that can be graded, or else the newest."""
        records = [record for _, record in self.versions()]
        gradable = [record for record in records if not record.obstacle(assignment)]
        return ([r for r in gradable if r.id == self.pinned] or gradable or records)[-1]

    def pictures(self, record: Record) -> dict[str, str]:
        """Those beside a notebook, and those sent just before or after it without a sound one."""
        records = [version for _, version in self.versions()]
        place = [version is record for version in records].index(True)
        before = takewhile(lambda other: not other.notebook, records[:place][::-1])
        after = takewhile(lambda other: not other.notebook, records[place + 1 :])
        near = [*reversed([*before]), record, *after]
        return {name: picture for other in near for name, picture in other.pictures.items()}

    def is_late(self, record: Record) -> bool:
        """Work is late if it never came on time. A repair is as late as what it follows."""
        late, verdicts = False, []
        for delivery, delivered in self.timeline():
            if delivery.sender.order or delivery.sender.late:
                late = delivery.sender.late
            if delivered is record:
                verdicts.append(late)
        return all(verdicts)

    @property
    def reply(self) -> str:
        """Canvas takes feedback only on a file of the latest attempt, whichever version counts."""
        replies = [delivery.sender.reply for delivery, _ in self.timeline()]
        return next(filter(None, reversed(replies)), "")
