"""How often strangers may try something: a few times each, and not many in all."""

from collections import deque
from typing import NamedTuple


class Rate(NamedTuple):
    times: int
    within_s: float


class Allowance:
    """Only tries that were allowed are counted, so knocking on does not lengthen anybody's wait."""

    def __init__(self, each: Rate, *overall: Rate) -> None:
        self._each, self._overall = each, overall
        self._tries: deque[tuple[float, str]] = deque(maxlen=max(rate.times for rate in overall))

    def wait_s(self, address: str, now_s: float) -> float:
        """0 if it may try now."""
        everyones = [at_s for at_s, _ in self._tries]
        own = [at_s for at_s, who in self._tries if who == address]
        counts = [(self._each, own), *((rate, everyones) for rate in self._overall)]
        free_s = [tries[-rate.times] + rate.within_s for rate, tries in counts if len(tries) >= rate.times]
        return max([now_s, *free_s]) - now_s

    def spend(self, address: str, now_s: float) -> None:
        self._tries.append((now_s, address))

    def clear(self) -> None:
        self._tries.clear()
