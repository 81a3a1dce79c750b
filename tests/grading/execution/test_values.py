"""What crosses between the checks and the student's code arrives whole, and is only ever data."""

import json
import random

import numpy as np
import pytest

from regress_course.execution.worker.link import MALFORMED
from regress_course.execution.worker.values import CannotCross, Functions, Parcel

ATOMS = [
    *(None, True, -7, 3**200, 0.1, -0.0, float("nan"), float("inf"), 2 - 1j, "é\n", b"\0\n"),
    *(range(1, 9, 2), frozenset([1]), {2}, np.float32(0.1), np.bool_(True), np.str_("a")),
    *(np.eye(3).T[::2], np.zeros((0, 2)), np.array(4), np.array(["ab"]), np.array([1j])),
    *(np.array([[None, 1.5]]), np.array(["2013-01-01"], "M8[D]"), np.arange(3, dtype=">i2")),
]


def parcel():
    return Parcel(Functions(print), simplify=False)


def nested(rng, depth=3):
    if not depth or rng.random() < 0.2:
        return rng.choice(ATOMS)
    items = [nested(rng, depth - 1) for _ in range(rng.randrange(4))]
    return rng.choice([items, tuple(items), {(n, "k"): item for n, item in enumerate(items)}])


def test_values_arrive_with_their_types():
    rng = random.Random(0)
    for value in [*ATOMS, *(nested(rng) for _ in range(300))]:
        assert repr(parcel().unpack(json.loads(json.dumps(parcel().pack(value))))) == repr(value)


def test_shared_and_circular_values_stay_so():
    row = np.ones(2)
    rows = [row, row]
    rows.append(rows)
    copy = parcel().unpack(json.loads(json.dumps(parcel().pack(rows))))
    assert copy[0] is copy[1] is not row and copy[2] is copy


@pytest.mark.parametrize("value", [object(), int, np, np.zeros(1, "f8,O"), np.zeros(2**21 + 1)])
def test_other_things_are_refused(value):
    with pytest.raises(CannotCross):
        parcel().pack([value])


def test_a_damaged_message_gives_data_or_an_error_that_is_expected():
    rng, refused = random.Random(1), 0
    junk = ["|O", "|V8", "O8", "yours", "again", "array", "dict", -1, 10**30, None, [], {}, [[1]]]

    def damaged(data):
        if rng.random() < 0.05:
            return rng.choice(junk)
        return [damaged(item) for item in data] if isinstance(data, list | tuple) else data

    for _ in range(2000):
        reader = parcel()
        try:
            reader.unpack(damaged(parcel().pack(nested(rng))))
        except MALFORMED:
            refused += 1
        arrays = [value for value in reader.mutables if isinstance(value, np.ndarray)]
        assert not any(array.dtype.hasobject for array in arrays)
    assert 200 < refused < 1900
