"""Reading the student and the date from the name that a learning platform gave a file."""

import contextlib
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

import yaml
from dateutil.parser import parse as parse_date

from .. import GradingError, Ungradable
from ..limits import MAX_MB
from .archive import Member

_FILE = r"_(?:(?P<file>\d+)_|(?=(?:text|link)\.html$))"
# lastfirst[_LATE]_USER_FILE_name.ipynb, or [LATE_]anon_ID_FILE_name.ipynb if anonymous.
# A name keeps the letters and combining marks of any script, digits and underscores.
CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?(?P<anon>anon_[A-Za-z0-9]{5})|"
    r"(?P<name>[\w\x80-\U0010ffff]+?)(?P<late>_LATE)?_(?P<user>\d+))" + _FILE
)
# A group such as team_3 puts a third number in front, and so does a file called 01_hw.ipynb.
NUMBERED = re.compile(r"(?P<name>.+?_(?P<team>\d+))(?P<late>_LATE)?_(?P<user>\d+)" + _FILE)
# Full Name_ID_assignsubmission_file, then a folder's contents or _name.ipynb.
MOODLE = re.compile(r"(.+?)_assignsubmission_[a-z]+")
# Title_user_attempt_2026-09-24-21-26-05, then _name.ipynb, or .txt for the receipt.
BLACKBOARD = re.compile(r"(.+_.+)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?=[_.]|$)")
# USER-FOLDER - Full Name - Sep 24, 2026 926 PM, then a folder's contents or " - name.ipynb".
BRIGHTSPACE = re.compile(r"(\d+)-\d+ - (.+?) - ((?:(?! - ).)*\b20\d\d\b[^-]*?\d.*?)(?: - |$)")
GRADESCOPE = "submission_metadata.yml"
COPY_NUMBER = re.compile(r"(?<=\S) ?\((\d\d?)\)$")  # as a browser numbers a second download


@dataclass(frozen=True)
class Sender:
    student: str
    order: str = ""  # sorts a student's attempts, oldest first; empty if the name does not tell
    late: bool = False
    reply: str = ""  # the name under which Canvas or Moodle takes feedback back
    details: dict[str, str] = field(default_factory=dict)  # more columns for grades.csv


def identity(name: str) -> str:
    """What the spellings of one student's name share."""
    return COPY_NUMBER.sub("", name).casefold()


def recognises(name: str) -> bool:
    return any(form.match(name) for form in (MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS))


def senders(members: list[Member]) -> dict[str, list[Sender]]:
    """Who sent each file or folder at the top of a download, for those that a platform named."""
    loose = {member.name: member for member in members if member.loose}
    found = _canvas(list(loose))
    tops = list(dict.fromkeys(member.parts[0] for member in members))
    for top in tops:
        if match := MOODLE.match(top):
            found[top] = [Sender(match[1], reply=f"{match[1]}_assignsubmission_file_feedback.html")]
        elif match := BRIGHTSPACE.match(top):
            found[top] = [_brightspace(match)]
    found |= _blackboard(tops, loose)
    if GRADESCOPE in loose:
        found |= _gradescope(loose[GRADESCOPE])
    return found


def canvas(name: str) -> Sender | None:
    if not (match := CANVAS.match(name)):
        return None
    if (group := NUMBERED.match(name)) and _is_group(group):
        match = group
    parts = match.groupdict()
    student = parts.get("anon") or f"{match['name']}_{match['user']}"
    late = bool(parts.get("early") or match["late"])
    if not match["file"]:  # typed text or a link, which takes no file in reply
        return Sender(student, late=late)
    # On upload, Canvas takes the first two numbers between underscores for the user and the file.
    reply = match["name"].replace("_", "-") + name[match.end("name") :] if match is group else name
    return Sender(student, match["file"].zfill(20), late, reply)


def _is_group(match: re.Match[str]) -> bool:
    """Canvas's numbers for users are long, and those for files are larger still."""
    team, user, file = match.group("team", "user", "file")
    called = re.search(r"(team|group)_\d+$", match["name"])
    likely = len(team) < 3 <= len(user) and int(file or 0) > int(user)
    return bool(match["late"] or called or likely)


def _canvas(names: list[str]) -> dict[str, list[Sender]]:
    found = {name: sender for name in names if (sender := canvas(name))}
    # Canvas numbers every file differently, unlike hw_1_2_ann.ipynb and hw_1_2_bob.ipynb.
    distinct = {
        (s.student, s.order, identity(name.rpartition(".")[0])) for name, s in found.items()
    }
    uses = Counter((student, order) for student, order, _ in distinct)
    return {name: [s] for name, s in found.items() if uses[s.student, s.order] == 1}


def _dated(student: str, when: str, name: str, number: str, email: str = "") -> Sender:
    details = {"name": name, "id": number, "email": email, "submitted": when}
    return Sender(student, when, details=details)


def _when(text: str) -> str:
    """A date in a form that sorts, or nothing if it is in a language other than English."""
    try:
        when: datetime = parse_date(text)
    except (ValueError, OverflowError):
        return ""
    return f"{when.astimezone(UTC) if when.tzinfo else when:%Y-%m-%d %H:%M:%S}"


def _brightspace(match: re.Match[str]) -> Sender:
    number, name, date = match.groups()
    date = re.sub(r"(\d\d?)[_:]?(\d\d)(\s*[AaPp]\.?[Mm]\.?)?$", r"\1:\2\3", date)
    worded = re.search("[A-Za-z]{3}", date)  # 01-02-2026 could be either month
    return _dated(f"{name}_{number}", _when(date) if worded else "", name, number)


def _blackboard(tops: list[str], loose: dict[str, Member]) -> dict[str, list[Sender]]:
    """Titles and usernames both hold underscores, so the receipts tell where one ends."""
    matches = {top: match for top in tops if (match := BLACKBOARD.match(top))}
    shared = os.path.commonprefix([match[1] for match in matches.values()])  # noqa: RUF071
    title, names = shared[: shared.rfind("_") + 1], {}
    for top, match in matches.items():
        if top == f"{match[0]}.txt" and top in loose and loose[top].size < 2**20:
            with contextlib.suppress(Ungradable):
                receipt = loose[top].read().decode("utf-8-sig", "replace")
                line = re.match(r".*?: *(.*) \((.+)\)", receipt)  # Name: Ann Smith (asmith)
                if line and match[1].endswith(f"_{line[2]}"):
                    title, names[match[1]] = match[1].removesuffix(line[2]), line.groups()
    found = {}
    for top, match in matches.items():
        name, user = names.get(match[1], ("", match[1].removeprefix(title)))
        found[top] = [_dated(user, f"{match[2]} {match[3].replace('-', ':')}", name, user)]
    return found


def _gradescope(member: Member) -> dict[str, list[Sender]]:
    found: dict[str, list[Sender]] = {GRADESCOPE: []}
    if member.size > MAX_MB * 2**20:
        raise GradingError(f"{GRADESCOPE} is over {MAX_MB} MB.")
    try:
        # This loader leaves every value as text, so the id 007 keeps its zeros.
        for folder, about in yaml.load(member.read(), yaml.BaseLoader).items():
            when = _when(about.get(":created_at", ""))
            for person in about[":submitters"]:
                name, number, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
                student = f"{name} ({email or number})".strip() if email or number else name
                found.setdefault(folder, []).append(_dated(student, when, name, number, email))
    except (Ungradable, yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise GradingError(
            f"{GRADESCOPE} does not list the submitters ({error}). Export the submissions again."
        ) from error
    return found
