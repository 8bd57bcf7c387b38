"""How points and shares are written."""


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def in_points(value: float) -> str:
    return "1 point" if points(value) == "1" else f"{points(value)} points"


def percent(share: float) -> str:
    return f"{points(100 * share)}%"
