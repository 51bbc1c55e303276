"""Making one rule set from another by swapping judges."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from referee.rules.judging import Judges, RuleSet
from referee.rules.phases import Phase
from referee.rules.rulings import Ruling

AnyJudge = Callable[..., Ruling | None]
Change = Callable[[RuleSet], RuleSet]


def swapping(swaps: Mapping[AnyJudge, tuple[AnyJudge, ...]]) -> Change:
    """Each judge, wherever it sits, gives its place to those named for it: none, another, or several."""

    def swapped(judges: Judges[Any, Any]) -> Judges[Any, Any]:
        benches = {bench.name: getattr(judges, bench.name) for bench in fields(judges)}
        return Judges(
            **{
                name: tuple(new for old in bench for new in swaps.get(old, (old,)))
                for name, bench in benches.items()
            }
        )

    return lambda rules: replace(rules, judges={phase: swapped(each) for phase, each in rules.judges.items()})


def adding(judge: AnyJudge, before: AnyJudge) -> Change:
    return swapping({before: (judge, before)})


def heading(bench: str, judge: AnyJudge, *phases: type[Phase]) -> Change:
    """Seat a judge first on one bench of each of these phases."""

    def change(rules: RuleSet) -> RuleSet:
        seated = {
            phase: replace(judges, **{bench: (judge, *getattr(judges, bench))}) if phase in phases else judges
            for phase, judges in rules.judges.items()
        }
        return replace(rules, judges=seated)

    return change
