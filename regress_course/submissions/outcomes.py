"""How a cell ended when it was run. Each version is stored with these."""

from dataclasses import dataclass

FATAL = ("time", "memory", "output", "crash")  # endings after which the processes are replaced
ENDINGS = {
    "error": "failed",
    "time": "ran out of time (an endless loop?)",
    "memory": "ran out of memory or processes",
    "output": "printed too much",
    "crash": "made Python stop",
    "not run": "was not run, because the submission's time was used up",
}


@dataclass(frozen=True)
class Outcome:
    ending: str  # "ok", "error", "not run", or one of FATAL
    text: str = ""
    cause: str = ""  # a key of autograde.CAUSES, if the grader's surroundings may be to blame
