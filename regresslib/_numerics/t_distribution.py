"""Student's t distribution, for intervals."""

import math
from functools import lru_cache

import numpy as np


@lru_cache(maxsize=64)
def t_quantile(level: float, freedom: int) -> float:
    """The t with a chance of `level` that |T| < t.

    Write T = √ν tan θ. Then θ has a density in proportion to cos^(ν - 1) θ, which is smooth enough
    for Gaussian quadrature, and falls so fast that an interval of 10 / √ν holds all of a tail.
    """
    nodes, shares = np.polynomial.legendre.leggauss(64)

    def beyond(theta: float) -> float:
        half = min(math.pi / 2 - theta, 10 / math.sqrt(freedom)) / 2
        log_cosine = np.log1p(-2 * np.sin((theta + half * (1 + nodes)) / 2) ** 2)
        return half * float(shares @ np.exp((freedom - 1) * log_cosine))

    low, high, tail = 0.0, math.pi / 2, (1 - level) * beyond(0)
    for _ in range(52):
        theta = (low + high) / 2
        low, high = (theta, high) if beyond(theta) > tail else (low, theta)
    return math.sqrt(freedom) * math.tan(theta)
