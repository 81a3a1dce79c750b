"""Combining a student's versions, code scores and marks.csv into one grade, with notes."""

from .. import files
from ..execution.alignment import student_cells
from ..execution.merge import Merged, merge
from ..source import code
from ..source.assignment import Assignment, Part
from ..submissions import images
from ..submissions.notebook import Notebook
from ..submissions.platforms import identity
from ..submissions.versions import Delivery, Record, Student
from . import marks_csv, similarity
from .autograde import score_code
from .grades import Grade, WrittenAnswer
from .marks_csv import Mark


class GradeBuilder:
    def __init__(
        self,
        assignment: Assignment,
        merged: dict[tuple[str, str], Merged],
        marks: marks_csv.MarksCsv,
    ) -> None:
        """`merged` holds every version that can be graded, by its student and its id."""
        self.assignment, self.merged = assignment, merged
        self.unclaimed = marks.filled()  # `build` removes each student's rows

    def build(self, student: Student) -> Grade:
        rows = {
            question.id: {
                key: typed
                for name in student.names
                for key, typed in self.unclaimed.pop(
                    marks_csv.stem(marks_csv.key(name, question.id, "")), {}
                ).items()
            }
            for question in self.assignment.written
        }
        arrivals = student.versions()
        versions = [self._version(student, *arrival, rows) for arrival in arrivals]
        counted = student.counted(self.assignment)
        place = [record is counted for _, record in arrivals].index(True)
        grade = versions[place]
        grade.versions, grade.reply = versions, student.reply
        grade.pinned = student.pinned == grade.version
        grade.details = grade.details or next((v.details for v in versions[::-1] if v.details), {})

        if identity(student.name) == self.assignment.name.casefold():
            grade.cautions.append(
                "This is the assignment's name, not a student's. Name each file after its student."
            )
        if not grade.late and any(d.sender.late for d in counted.deliveries):
            grade.cautions.append("The same work came both on time and late; it counts as on time.")
        newest = versions[-1]
        if newest is not grade and newest.problem == "no notebook" and arrivals[-1][1].pictures:
            when = "late" if newest.late else "later"
            grade.cautions.append(f"{newest.file} came {when}, without a notebook.")
        elif newest is not grade and newest.problem:
            grade.notes.append(
                f"A later submission cannot be graded, so the earlier one still counts: "
                f"{newest.problem} ({newest.notes[0]})."
            )
        if counted.notebook and grade.result and grade.result.score < grade.result.max_score:
            grade.cautions += _other_data(self.assignment, counted.notebook)
        _look_elsewhere(grade)
        _explain_choice(grade, [delivery for delivery, _ in arrivals])
        _account_for_rows(grade, rows)
        return grade

    def _version(
        self, student: Student, delivery: Delivery, record: Record, rows: dict[str, dict[str, Mark]]
    ) -> Grade:
        late = student.is_late(record)
        grade = Grade(student.name, record.id, delivery.file, late, delivery.sender.details)
        if obstacle := record.obstacle(self.assignment):
            grade.problem, grade.notes = obstacle[0], [obstacle[1]]
            return grade
        assert record.notebook
        merged = self.merged[student.name, record.id]
        grade.result = score_code(self.assignment, merged.steps, record.outcomes)
        grade.code = [step.source for step in merged.steps if step.kind == "student"]
        grade.documents = record.documents
        grade.notes = merged.notes + grade.result.notes
        if record.notebook.seed is None:
            seed = self.assignment.seed
            grade.notes.append(f"The notebook has no SEED; it was graded with {seed}.")

        beside = record.notebook.pictures | student.pictures(record)
        for question in self.assignment.written:
            own = _pictures_of(question, merged, beside)
            text = merged.written[question.id]
            typed = rows[question.id]
            keys = [marks_csv.key(name, question.id, text, own.values()) for name in student.names]
            if record.first_read and not typed.keys() & keys:
                then = merge(self.assignment, record.first_read).written[question.id]
                unseen = [marks_csv.key(name, question.id, then) for name in student.names]
                if unseen := [key for key in unseen if key in typed]:
                    grade.cautions.append(
                        f"Answer {question.id} was marked before its picture could be shown. "
                        f"Look at it, and check the row {unseen[0]}."
                    )
                    keys = unseen
            key = next((key for key in keys if key in typed), keys[0])
            grade.written.append(WrittenAnswer(question, text, key, typed.get(key, Mark()), own))
        return grade


def _pictures_of(question: Part, merged: Merged, beside: dict[str, str]) -> dict[str, str]:
    """A picture goes with the answers that name it or, if none does, with them all."""
    own = {}
    for name, address in beside.items():
        naming = [q for q, text in merged.written.items() if images.named_in(name, text)]
        if not naming or question.id in naming:
            own[name] = address
    return own


def _other_data(assignment: Assignment, notebook: Notebook) -> list[str]:
    """A caution, if the student may have had another handout or other data than the teacher's."""
    if assignment.copy and not notebook.copy and notebook.seed == 0:
        return ["Its handout lacks this private copy's id, so it may be the published one."]
    texts = [{*code.statements(cell.source)} for cell in notebook.cells if cell.code]
    provided = (part.public for part in assignment.parts if part.role == "provided")
    lacking = [p for p in provided if not any({*code.statements(p)} <= text for text in texts)]
    names = set().union(*map(code.bound, lacking))
    return [
        f"Cell {own.number} differs from your provided cell, by which it was marked. The student "
        "changed it, or had a handout with other code or data."
        for own in (student_cells(assignment, notebook) if lacking else [])
        if (
            own.origin.public in lacking
            if own.origin
            else own.cell.code and code.bound(own.cell.source) & names
        )
    ][:1]


def _look_elsewhere(grade: Grade) -> None:
    """Before a blank answer gets 0, say where the student may have put it."""
    for place, answer in enumerate(grade.written):
        others = [v.version for v in grade.versions if v.written and not v.written[place].blank]
        short = not answer.pictures and not similarity.wording(answer.text)
        name = answer.question.id
        if grade.documents and short:
            listed = ", ".join(grade.documents)
            answer.elsewhere = f"Answer {name} is blank or short. Look for it in {listed}."
        elif answer.blank and others and not grade.pinned:
            answer.elsewhere = f"Answer {name} is blank, but the version {others[-1]} has one."
        if answer.elsewhere and not answer.mark.points:
            grade.cautions.append(answer.elsewhere)


def _explain_choice(grade: Grade, deliveries: list[Delivery]) -> None:
    scored = [(v, d) for v, d in zip(grade.versions, deliveries, strict=True) if v.result]
    others = [version for version, _ in scored if version is not grade]
    if not others:
        return
    orders = [delivery.sender.order for _, delivery in scored]
    dated = all(orders) and orders.count(orders[-1]) == 1
    why = "pinned" if grade.pinned else "newest" if dated else "last to arrive"
    listed = "; ".join(f"{v.version} ({v.file}) has {v.outcome}" for v in others[::-1])
    grade.choice = (
        f"Of {len(scored)} versions, the {why} counts: "
        f"{grade.version} ({grade.file}) has {grade.outcome}; {listed}."
    )
    better = any((version.score or 0) > (grade.score or 0) for version in others)
    grade.doubtful = not grade.pinned and (better or not dated or grade.late)


def _account_for_rows(grade: Grade, rows: dict[str, dict[str, Mark]]) -> None:
    """Name whatever the teacher has typed for this student that does not count."""
    answers = {answer.question.id: answer for answer in grade.written}
    for question, typed in rows.items():
        answer = answers.get(question)
        for key, unused in sorted(typed.items()):
            if answer and key == answer.key:
                continue
            what = "comment" if unused.points is None else f"mark {files.number(unused.points)}"
            said = f"In marks.csv, the {what} in the row {key} is for another version"
            if answer and answer.mark.points is None and unused.points is not None:
                said += f": answer {question} has changed since it was marked"
                answer.changed = True
            grade.cautions.append(
                said + (f". The row that counts is {answer.key}." if answer else ".")
            )
