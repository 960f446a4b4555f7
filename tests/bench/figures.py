"""How the measurements are scaled and shown."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

Figures = Iterator[tuple[str, str]]


def scaled(count: int, scale: float) -> int:
    return max(1, round(count * scale))


def summary(samples: list[float], unit: str, digits: int) -> str:
    spread = f" ({min(samples):.{digits}f} to {max(samples):.{digits}f})" if len(samples) > 1 else ""
    return f"{median(samples):.{digits}f} {unit}{spread}"


def ratio(above: list[float], below: list[float]) -> str:
    # Noise can outweigh a small run's difference of two times.
    return f"{median(above) / median(below):.2f}" if min(median(above), median(below)) > 0 else "lost in noise"
