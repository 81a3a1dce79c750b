"""A fit as a table, with as many digits as it takes to reproduce the predictions."""

import math
from html import escape
from typing import Any

import numpy as np

from .._inputs import plural
from .arrays import EPS, Array

CLOSE_ENOUGH = 1e-3  # of the spread of y
UNUSABLE_WEIGHTS = (
    "No floating-point weights can carry this fit: in these units its terms are huge, and cancel. "
    "`predict` is still right. To use the weights, centre x, as in x - x.mean(), and fit again."
)
Table = tuple[str, list[tuple[str, str, str]], str]


def term_sizes(fit: Any) -> Array:
    """About the most that each weight adds to a prediction."""
    return np.asarray(np.abs(fit._solution.weights) * np.abs(_features(fit)).max(axis=0))


def weights_are_usable(fit: Any) -> bool:
    """Whether the weights, rounded to floats, still give the predictions."""
    if not fit.model.linear or not fit._solution.in_range:
        return True  # there is nothing to cancel, or the fit has already warned
    solution = fit._solution
    if (
        solution.predictor.width == 0
        and solution.centred_r2
        and solution.rounding[0] < 1e-9 * fit._spread
    ):
        return True  # with plain inputs, any cancellation shows in the intercept's rounding
    try:
        with np.errstate(all="ignore"):
            return bool(EPS * term_sizes(fit).sum() <= CLOSE_ENOUGH * fit._spread)
    except ValueError:  # the features themselves overflow
        return False


def table(fit: Any) -> Table:
    """The title, rows and last line. Rounding error shows as 0, the same on every machine."""
    solution = fit._solution
    title = f"{fit.model!r} fit of {fit.y_name} on {plural(len(fit.residuals), 'point')}"
    title += f", ridge {fit.ridge:.3g}" if fit.ridge else ""
    r2 = "undefined" if math.isnan(fit.r2) else f"{round(fit.r2, 4) + 0:.4f}"
    kind = "R²" if solution.centred_r2 else "uncentred R²"
    summary = f"MSE {0 if fit._exact else fit.mse:.5g}, {kind} {r2}"
    if not fit.model._lists_weights:
        return f"{title}, with {len(solution.weights)} weights", [], summary
    if not weights_are_usable(fit):
        return title, [], f"{summary}\n{UNUSABLE_WEIGHTS}"
    weights = solution.weights
    if fit.model.linear and solution.in_range and not fit.ridge:
        negligible = term_sizes(fit) < 1e-9 * fit._spread + 100 * EPS * term_sizes(fit).max()
        weights = np.where(negligible & (np.abs(weights) <= 4 * solution.rounding), 0, weights)
    digits = _digits(fit, weights) if solution.in_range else 5
    rows = [
        (term, f"{weight:.{digits}g}", "" if math.isnan(error) else f"{error:.3g}")
        for term, weight, error in zip(
            fit.terms, weights, fit.std_errors * (not fit._exact), strict=True
        )
    ]
    return title, [("term", "weight", "std error"), *rows], summary


def as_text(fit: Any) -> str:
    title, rows, summary = table(fit)
    a, b, c = (max((len(row[i]) for row in rows), default=0) for i in range(3))
    lines = [f"{term:<{a}}  {weight:>{b}}  {error:>{c}}".rstrip() for term, weight, error in rows]
    return "\n".join([title, *lines, summary])


def as_html(fit: Any) -> str:
    title, rows, summary = table(fit)
    lines = [
        f"<tr><{tag} style='text-align:left'>{escape(term)}</{tag}>"
        f"<{tag}>{weight}</{tag}><{tag}>{error}</{tag}></tr>"
        for tag, (term, weight, error) in zip(["th", *["td"] * len(rows)], rows, strict=False)
    ]
    ending = escape(summary).replace("\n", "<br>")
    # The two classes stop MathJax from reading dollar signs in a name as mathematics.
    return (
        "<table class='dataframe tex2jax_ignore mathjax_ignore'>"
        f"<caption style='caption-side:top'>{escape(title)}</caption>"
        f"<thead>{''.join(lines[:1])}</thead><tbody>{''.join(lines[1:])}</tbody>"
        f"<tfoot><tr><td colspan='3'>{ending}</td></tr></tfoot></table>"
    )


def warning_messages(fit: Any) -> list[str]:
    """The text of each `FitWarning` that this fit needs."""
    solution, found = fit._solution, []
    if not solution.finished:
        found.append(f"Training stopped short of a minimum. Give {fit.model!r} a better start.")
    elif solution.undetermined:
        found.append(undetermined(fit))
    if not solution.in_range:
        found.append(
            "In these units, some weights are beyond the range of floats. Predictions are "
            "still right. To read the weights, standardise x first."
        )
    return found


def undetermined(fit: Any) -> str:
    terms, columns, P = fit.terms, fit._solution.undetermined, len(fit.residuals)
    names = ", ".join(repr(str(terms[j])) for j in columns[:12])
    names += f" and {len(columns) - 12} more" if len(columns) > 12 else ""
    if fit.model._lists_weights and not fit.model.linear:
        return (
            f"Where training ended, the predictions do not determine the weights {names}. "
            f"Give {fit.model!r} a better start, or fewer weights."
        )
    cause = "these columns are constant or depend on one another"
    if len(terms) > P and fit.model.linear:
        cause = f"there are {len(terms)} weights but only {plural(P, 'point')}"
    return (
        f"The data do not determine the weights of {names}: {cause}. This is one of many equally "
        "good fits: help(fit) says which. Use fewer columns, or a ridge penalty."
    )


def _features(fit: Any) -> Any:
    """The slope of the predictions by each weight, at a few of the points."""
    if fit.model.linear:
        return fit._solution.predictor.columns.own_features(fit._sample)
    return fit.model.derivatives(fit.model.prepare(fit._sample), fit._solution.weights)


def _digits(fit: Any, weights: Array) -> int:
    F = _features(fit)
    for digits in range(5, 17):
        lost = np.array([float(f"{weight:.{digits}g}") for weight in weights]) - weights
        if np.abs(F @ lost).max() <= CLOSE_ENOUGH * fit._spread:
            return digits
    return 17
