"""`same_calls.py HERE THERE` compares the calls in two folders that `referee demo` wrote."""

import json
import math
import sys
from itertools import zip_longest
from pathlib import Path
from typing import Any

LEEWAY = {"t": 0.04, "decided_t": 0.04, "at": 0.2, "margin_mm": 0.2, "gap_mm": 0.2}
"""In seconds or millimetres: a frame, and less than a resting place's error. Processors round differently."""


def calls_in(folder: Path) -> list[dict[str, Any]]:
    files = sorted(folder.glob("*/calls.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def is_same(here: dict[str, Any], there: dict[str, Any]) -> bool:
    """The words are left out, since they round a margin. All that they say is in the other fields."""
    return here.keys() == there.keys() and all(
        _distance(here[key], there[key]) <= LEEWAY[key] if key in LEEWAY else here[key] == there[key]
        for key in here.keys() - {"words"}
    )


def _distance(here: Any, there: Any) -> float:
    return math.dist(here, there) if isinstance(here, list) else float(abs(here - there))


def main(expected: Path, found: Path) -> None:
    pairs = list(zip_longest(calls_in(expected), calls_in(found), fillvalue=dict[str, Any]()))
    if not pairs:
        sys.exit(f"There are no calls in {expected}.")
    if differing := [f"Here:  {here}\nThere: {there}" for here, there in pairs if not is_same(here, there)]:
        sys.exit("\n".join([f"The calls in {found} differ.", *differing]))
    exact = sum(here == there for here, there in pairs)
    print(f"All {len(pairs)} calls are the same, {exact} of them to the last digit.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
