"""Grouping a download's files by student, and choosing the notebook to grade."""

import contextlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import GradingError, Ungradable
from ..limits import MAX_FILES, MAX_MB
from ..source import code
from ..source.assignment import Assignment, asked_for
from ..source.code import squeeze
from . import images, notebook, platforms
from .archive import DOCUMENTS, HANDED_IN, NOTEBOOKS, READ, UNREADABLE, Member, in_folder, in_zip
from .notebook import Notebook
from .platforms import COPY_NUMBER, Sender, identity
from .versions import Delivery, Record

Known = Callable[[str], object]  # whether a student of this name has been graded before


@dataclass
class Submission:
    """One attempt by one student."""

    sender: Sender
    members: list[Member] = field(default_factory=list)
    former_names: list[str] = field(default_factory=list)  # what format 1 called its student

    @property
    def has_work(self) -> bool:
        return any(member.ends(READ) for member in self.members)


@contextlib.contextmanager
def submissions(
    path: Path, assignment: str = "", known: Known = lambda name: False
) -> Iterator[tuple[list[Submission], list[Member]]]:
    """The submissions in a folder or zip, and the loose files that seem to be nobody's."""
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            members, name = in_folder(path), path.resolve().name
        elif not path.exists():
            raise GradingError(f"{path} does not exist.")
        else:
            try:
                members, name = in_zip(stack.enter_context(zipfile.ZipFile(path))), path.stem
            except UNREADABLE as error:
                raise GradingError(
                    f"{path} is neither a folder nor a complete zip file. "
                    "To grade one notebook, put it in a folder named after the student."
                ) from error
        name = unicodedata.normalize("NFC", name)
        inner = _unwrap(members, name, not path.is_dir(), known)
        found, ignored = _group(inner, known)
        if _is_one_students(name, found, assignment, known):
            found, ignored = _group([replace(m, parts=(name, *m.parts)) for m in inner], known)
        yield found, ignored


def read(
    assignment: Assignment, found: list[Submission], ignored: list[Member]
) -> tuple[list[Record], list[str]]:
    """A record of each submission, and the names of the files that are still nobody's."""
    records = [_record(assignment, submission) for submission in found]
    left = []
    for member in ignored:  # a loose picture belongs to the one student whose text names it
        naming = [
            record
            for record in (records if member.ends(images.ENDINGS) else [])
            if record.notebook and images.named_in(member.name, record.notebook.prose)
        ]
        owners = {identity(record.student) for record in naming}
        if len(owners) == 1 and member.size <= MAX_MB * 2**20 and (picture := _pictures([member])):
            for record in naming:
                record.pictures |= picture
        else:
            left.append(member.name)
    return records, left


def _record(assignment: Assignment, submission: Submission) -> Record:
    sender = submission.sender
    main = min(submission.members, key=lambda member: (not member.ends(READ), not member.open))
    record = Record(sender.student, [Delivery(main.name, sender)])
    others: list[Member] = []
    try:
        name, record.notebook = _choose(assignment, submission.members, others)
        record.deliveries = [Delivery(name, sender)]
    except Ungradable as problem:
        record.problem = (problem.status, problem.detail)
        record.size = sum(member.size for member in submission.members)
    # Most PDFs are the notebook over again, printed.
    text = record.notebook.prose if record.notebook else ""
    shown = [m for m in others if not m.ends((".pdf",)) or images.named_in(_own_name(m), text)]
    record.pictures = _pictures(shown)
    documents = {_own_name(m) for m in others if m.ends(DOCUMENTS)} - {
        ".txt"
    }  # Blackboard's receipt
    record.documents = sorted(documents - record.pictures.keys())
    return record


def _own_name(member: Member) -> str:
    """A file's name without what a platform put in front of it."""
    name = member.parts[-1]
    for form in (platforms.BRIGHTSPACE, platforms.BLACKBOARD, platforms.CANVAS):
        if member.loose and (match := form.match(name)):
            return name[match.end() :].lstrip("_")
    return name


def _pictures(members: list[Member]) -> dict[str, str]:
    found: dict[str, str] = {}
    for member in members:
        if member.ends(images.ENDINGS):
            name = member.name if _own_name(member) in found else _own_name(member)
            with contextlib.suppress(Ungradable):  # the answer then shows the name alone
                found[name] = images.address(member.name, member.read())
    return found


def _choose(
    assignment: Assignment, members: list[Member], others: list[Member]
) -> tuple[str, Notebook]:
    """The one notebook that answers this assignment. The other files are added to `others`."""
    found: dict[str, Notebook | Ungradable] = {}
    pending, room, opened = list(members), MAX_MB * 2**20, 0
    while pending:
        member = pending.pop(0)
        name = member.name
        if not member.ends(READ):
            if member.open:
                others.append(member)
            continue
        room, opened = room - member.size, opened + 1
        if opened > MAX_FILES or room < 0:
            others.clear()
            raise Ungradable("too large", f"{name} passes {MAX_MB} MB or {MAX_FILES} files")
        name += " (again)" * (name in found)  # a zip can hold one name twice
        try:
            if member.ends(NOTEBOOKS):
                found[name] = content = notebook.read(member.read())
                confirm_assignment(assignment, content)
            else:
                pending += _unzipped(member)
        except Ungradable as problem:
            found[name] = Ungradable(problem.status, f"{name}: {problem.detail}")
    for number, member in enumerate(others, opened):  # pictures share what is left of the limits
        room -= member.size * member.ends(images.ENDINGS)
        if room < 0 or number >= MAX_FILES:
            others[number - opened] = replace(member, refusal="too large")

    # A damaged file may be the one that the student meant, so it counts as a candidate.
    distinct = {
        item.content if isinstance(item, Notebook) else name: name
        for name, item in reversed(found.items())
        if isinstance(item, Notebook) or item.status != "wrong assignment"
    }
    if len(distinct) > 1:  # ignore an untouched handout beside the student's work
        distinct.pop(notebook.parse(assignment.handout).content, None)
    if len(distinct) > 1:
        raise Ungradable("several notebooks", f"keep one of {_listed(sorted(distinct.values()))}")
    for name in distinct.values() or found:
        if isinstance(item := found[name], Ungradable):
            raise item
        return name, item
    for member in members:
        if member.refusal:
            raise Ungradable("unreadable", f"{member.name}: {member.refusal}")
    raise Ungradable("no notebook", f"found {_listed([m.name for m in others]) or 'no files'}")


def confirm_assignment(assignment: Assignment, notebook: Notebook) -> None:
    """Raise unless the notebook is an attempt at this assignment."""
    if notebook.assignment == assignment.name:
        return
    if notebook.assignment:
        raise Ungradable("wrong assignment", f"it is the handout for {notebook.assignment}")
    texts = {squeeze(cell.source) for cell in notebook.cells}
    given = [p for p in assignment.parts if p.role in ("prose", "provided", "check")]
    kept = sum(squeeze(p.public) in texts or squeeze(p.source) in texts for p in given)
    asked = set().union(*asked_for(assignment))
    defined = set().union(*(code.defined(cell.source) for cell in notebook.cells if cell.code))
    if 2 * kept < len(given) and 2 * len(asked & defined) <= len(asked):
        raise Ungradable("wrong assignment", f"it has few of the cells of {assignment.name}")


def _listed(names: list[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")


def _unzipped(member: Member) -> list[Member]:
    try:
        inner = in_zip(zipfile.ZipFile(io.BytesIO(member.read())))
    except UNREADABLE as error:
        raise Ungradable("corrupt", str(error)) from error
    return [replace(each, parts=member.parts + each.parts) for each in inner]


def _unwrap(members: list[Member], name: str, zipped: bool, known: Known) -> list[Member]:
    """Step into a folder that holds the whole class, but not into a lone student's folder."""
    tops = {m.parts[0] for m in members if not m.loose or m.ends(HANDED_IN)}
    inner = [replace(m, parts=m.parts[1:]) for m in members if len(m.parts) > 1]
    if len(tops) != 1 or not inner or platforms.senders(members):
        return members
    top, children = tops.pop(), {member.parts[0] for member in inner if member.ends(READ)}
    downloaded = any(map(platforms.recognises, children))
    exported = any(member.name == platforms.GRADESCOPE for member in inner)
    named = top in (name, "submissions") and bool(children)
    several = len(children) > 1 and (zipped or downloaded)
    if exported or ((named or several) and not known(top)):
        return _unwrap(inner, name, False, known)
    return members


def _is_one_students(name: str, found: list[Submission], assignment: str, known: Known) -> bool:
    """Whether the folder that was given is one student's, as for a repair, and not a class's."""
    senders = [
        s.sender for s in found if s.has_work and identity(s.sender.student) != identity(name)
    ]
    named = [s for s in senders if identity(s.student) != assignment.casefold()]
    if any(s.order or s.reply or s.details or known(s.student) for s in named):
        return False
    if name.casefold() in (assignment.casefold(), "submissions"):
        return False
    sent = platforms.senders([Member((name,), None)])
    return bool(known(name) or sent or (len(senders) == 1 and not named))


def _stem(name: str) -> str:
    ends = (end for end in (*HANDED_IN, *images.ENDINGS) if name.lower().endswith(end))
    return name[: len(name) - len(next(ends, ""))]


def _group(members: list[Member], known: Known) -> tuple[list[Submission], list[Member]]:
    """Each student's attempts, oldest first as far as their names tell."""
    named = platforms.senders(members)
    for top in [top for top in named if re.match(r"\w+_\d+_\d+_", top) and known(_stem(top))]:
        if not named[top][0].details:  # hw_1_2_ann.ipynb looks like Canvas's when it comes alone
            del named[top]
    attempts: dict[tuple[str, str], Submission] = {}
    ignored = []
    for member in members:
        top, former = member.parts[0], []
        if top in named:
            senders = named[top]
            if member.loose and (old := platforms.CANVAS.match(top)) and old["name"]:
                former = [f"{old['name']}_{old['user']}"]  # format 1 called team_3_101 team_3
            former.append(_stem(top) if member.loose else top)
        elif top == "index.html" and named:  # Brightspace's table of contents
            senders = []
        elif not member.loose or (member.refusal and not member.ends(HANDED_IN)):
            senders = [Sender(top)]
        elif member.ends(HANDED_IN):
            senders = [Sender(_stem(top))]
        else:
            senders = []
            ignored.append(member)
        for sender in senders:
            attempt = attempts.setdefault((sender.student, sender.order), Submission(sender))
            attempt.members.append(member)
            attempt.former_names += [name for name in former if name not in attempt.former_names]

    students: dict[str, list[Submission]] = {}
    for attempt in sorted(attempts.values(), key=_age):
        students.setdefault(identity(attempt.sender.student), []).append(attempt)
    for member in [m for m in ignored if m.ends(images.ENDINGS)]:  # ann.jpg, beside ann.ipynb
        if own := students.get(identity(_stem(member.name))):
            own[-1].members.append(member)
            ignored.remove(member)
    return [attempt for own in students.values() for attempt in _joined(own)], ignored


def _age(attempt: Submission) -> tuple[str, int, str]:
    copy = COPY_NUMBER.search(attempt.sender.student)
    return attempt.sender.order, int(copy[1]) if copy else 0, attempt.sender.student


def _joined(attempts: list[Submission]) -> list[Submission]:
    """Canvas numbers files, not attempts: those that hold no notebook go with those that do."""
    extras = [a for a in attempts if not a.has_work and not a.sender.details]
    main = [a for a in attempts if a.has_work or a.sender.details] or [extras.pop()]
    for attempt in main:
        for extra in extras:
            attempt.members += extra.members
            attempt.former_names += extra.former_names
    return main
