"""Check the library's arguments: turn them into arrays and numbers, or say what is wrong."""

from .cells import Array
from .functions import feature, feature_matrix, freeze, reset_inherited, returned, set_once
from .named import fitted
from .settings import (
    MAX_DEGREE,
    MAX_ITERATIONS,
    MAX_WEIGHTS,
    number,
    plural,
    ridge,
    table_size,
    weight_count,
    whole,
)
from .tables import Data, data, groups, new_points, points, read
from .weights import points_and_weights, require_same_columns, weights

__all__ = [
    "MAX_DEGREE",
    "MAX_ITERATIONS",
    "MAX_WEIGHTS",
    "Array",
    "Data",
    "data",
    "feature",
    "feature_matrix",
    "fitted",
    "freeze",
    "groups",
    "new_points",
    "number",
    "plural",
    "points",
    "points_and_weights",
    "read",
    "require_same_columns",
    "reset_inherited",
    "returned",
    "ridge",
    "set_once",
    "table_size",
    "weight_count",
    "weights",
    "whole",
]
