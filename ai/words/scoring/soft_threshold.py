"""A soft threshold, so that a one-letter change cannot move a score across its whole range."""


def apply_soft_threshold(value: float, span: tuple[float, float]) -> float:
    """Map `span`, which may be descending, linearly onto 0 to 1, and clamp `value` outside it."""
    start, end = span
    return min(1.0, max(0.0, (value - start) / (end - start)))
