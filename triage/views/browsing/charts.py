"""The geometry of the charts. Widths are in per cent, so labels keep their size on any screen."""

import calendar
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from triage.search.browsing.counts import Tally
from triage.search.browsing.listing import GroupRow

MAX_BARS = 64
MIN_MONTHS = 12
MAX_TICKS = 6
MONTHS_TICKED = 18  # a longer chart has room for the years alone
SPARK_BARS, SPARK_HEIGHT = 24, 24
PERIODS = {1: "month", 3: "quarter", 12: "year", 120: "decade", 2400: "two centuries"}


@dataclass(frozen=True)
class Bar:
    label: str
    tally: Tally
    x: float
    height: float
    answered_height: float


@dataclass(frozen=True)
class Timeline:
    period: str
    bars: list[Bar]
    bar_width: float
    ticks: list[tuple[float, str]]
    top: int


@dataclass(frozen=True)
class Sparkline:
    path: str
    label: str


def timeline(months: Mapping[int, Tally]) -> Timeline | None:
    if not months:
        return None
    first, last = _span(months)
    step = next(step for step in PERIODS if last // step - first // step < MAX_BARS)
    starts = range(first // step * step, last + 1, step)
    tallies = dict.fromkeys(starts, Tally())
    for month, tally in months.items():
        tallies[month // step * step] += tally
    top, slot = _round_top(max(tally.reports for tally in tallies.values())), 100 / len(starts)
    bars = [
        Bar(
            _label(start, step),
            tally,
            round((place + 0.1) * slot, 2),
            round(100 * tally.reports / top, 1),
            round(100 * tally.answered / top, 1),
        )
        for place, (start, tally) in enumerate(tallies.items())
    ]
    return Timeline(PERIODS[step], bars, round(slot * 0.8, 2), _ticks(starts), top)


def with_sparklines(
    rows: list[GroupRow], months: Iterable[int] = ()
) -> list[tuple[GroupRow, Sparkline | None]]:
    """All over the same months, so that they can be compared."""
    dated = [*months, *(month for row in rows for month in row.months if month is not None)]
    first, last = _span(dated or [0])
    return [(row, _sparkline(row, first, last)) for row in rows]


def _sparkline(row: GroupRow, first: int, last: int) -> Sparkline | None:
    counts = [0] * SPARK_BARS
    for month, count in row.months.items():
        if month is not None:
            counts[(month - first) * SPARK_BARS // (last - first + 1)] += count
    if not (row.first and row.last):
        return None
    top = max(*counts, 3)
    path = "".join(
        f"M{place * 4 + 2} {SPARK_HEIGHT}v-{max(2, round(SPARK_HEIGHT * count / top))}"
        for place, count in enumerate(counts)
        if count
    )
    seen = f"First seen {row.first:%b %Y}, last {row.last:%b %Y}"
    return Sparkline(path, f"{seen}. Chart from {_label(first, 1)} to {_label(last, 1)}.")


def _span(months: Iterable[int]) -> tuple[int, int]:
    ordered = sorted(months)
    return min(ordered[0], ordered[-1] - MIN_MONTHS + 1), ordered[-1]


def _round_top(highest: int) -> int:
    """A round number with a whole half, for the middle line."""
    unit: int = 10 ** max(0, int(math.log10(highest)) - 1)
    multiples = 2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40, 50, 60, 80, 100
    return next(n * unit for n in multiples if n * unit >= highest)


def _ticks(starts: range) -> list[tuple[float, str]]:
    months = len(starts) * starts.step
    years = next(n for n in (1, 2, 5, 10, 20, 100, 200, 2000) if months <= 12 * n * MAX_TICKS)
    every = 6 if months <= MONTHS_TICKED else max(12 * years, starts.step)
    return [
        (round(100 * place / len(starts), 2), _label(start, 1 if every < 12 else 12))
        for place, start in enumerate(starts)
        if start % every == 0 and place < len(starts) * 0.85
    ]


def _label(month: int, step: int) -> str:
    year, index = divmod(month, 12)
    prefixes = {1: f"{calendar.month_abbr[index + 1]} ", 3: f"Q{index // 3 + 1} "}
    return f"{prefixes.get(step, '')}{year}"
