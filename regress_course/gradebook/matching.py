"""Which student on the roster a name or a number stands for."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ..tables import key, words
from .folders import Submission

NUMBERED = re.compile(r"(.+)_(\d+)")  # Canvas's smithann_101, and Moodle's Ann Smith_11


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    cells: list[str]  # their row of the roster
    names: list[str]  # texts whose words may come in another order
    ids: list[str]  # logins, addresses and numbers
    number: str = ""  # the platform's own


class Directory:
    def __init__(self, students: list[Student], lasting: bool) -> None:
        self.lasting = lasting  # Canvas keeps a student's number; Moodle gives one per assignment
        self.by_name: dict[str, set[Student]] = defaultdict(set)
        self.by_id: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for parts in map(words, student.names):
                for first in range(min(len(parts), 10)):  # Smith, Ann is also Ann Smith
                    self.by_name["".join(parts[first:] + parts[:first])].add(student)
            for text in filter(key, [student.number, *student.ids]):
                self.by_id[_id(text)].add(student)
                self.by_id[_id(text.partition("@")[0])].add(student)

    def find(self, text: str, by_number: bool = False) -> set[Student]:
        """Everybody whom a name, a login, an address or a submission's name could mean."""
        if found := self.by_id[_id(text)] | self.by_name[key(text)]:
            return found
        if not (parts := NUMBERED.fullmatch(text)):
            return set()
        by_number |= self.lasting and parts[1] == parts[1].lower().replace(" ", "")
        return self.numbered(text) or (set() if by_number else self.by_name[key(parts[1])])

    def shares_numbers(self, submissions: list[Submission]) -> bool:
        """Whether these are numbered as the roster is. Then another number is another person."""
        names = [s.student for s in submissions if NUMBERED.fullmatch(s.student)]
        return 2 * sum(bool(self.numbered(name)) for name in names) >= max(len(names), 1)

    def numbered(self, text: str) -> set[Student]:
        """Those with the number in smithann_101, if the name fits too: team_3 is not student 3."""
        if not (parts := NUMBERED.fullmatch(text)):
            return set()
        name, number = key(parts[1]), _id(parts[2])
        holders = {s for s in self.by_id[number] if _id(s.number) in ("", number)}
        if namesakes := self.by_name[name]:
            return holders & namesakes
        return {student for student in holders if _resembles(name, student)}

    def owners(self, submission: Submission, by_number: bool) -> set[Student]:
        """An address or an id settles it, where the platform gave one and the roster has it."""
        internal = NUMBERED.fullmatch(submission.student)  # then its id means nothing elsewhere
        ids = [] if internal else submission.ids
        known = set().union(*(self.by_id[_id(text)] for text in ids))
        if submission.name:
            return known or self.by_name[key(submission.name)]
        return known or self.find(submission.student, by_number)


def _id(text: str) -> str:
    """Unlike a name, an id keeps its punctuation: a.lee and alee are two people."""
    text = text.strip().casefold().removeprefix("'")
    return key(text.removesuffix(".0")) if re.fullmatch(r"\d+(\.0)?", text) else text


def _resembles(name: str, student: Student) -> bool:
    """Whether a word is shared, or a spreadsheet has left nothing of the name but ???."""
    parts = [word for text in student.names for word in words(text) if not word.isdigit()]
    return not parts or any(len(word) > 2 and word in name for word in parts)
