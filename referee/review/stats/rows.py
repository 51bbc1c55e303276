"""The table of figures that the report and the exports both show, in each game's own words."""

from collections import Counter
from collections.abc import Iterator, Mapping

from referee.review.stats.counts import RESTARTS, Count
from referee.review.stats.figures import Row, Unit
from referee.review.stats.spells import Spells
from referee.rules import RuleSet
from referee.rules.words import capitalised
from referee.table.markings import Game
from referee.table.pieces import Team

_FLICKS = {
    Count.FLICKS: "Flicks",
    Count.PLAYS: "Attacking flicks",
    Count.BLOCKS: "Blocking flicks",
    Count.TOUCHES: "Touches of the ball",
    Count.MISSES: "Misses",
    Count.PASSES: "Passes",
    Count.PASSES_COMPLETED: "Passes completed",
}
_OFFENCES = {Count.FOULS: "Fouls", Count.OFFSIDES: "Offsides", Count.ILLEGAL_BLOCKS: "Illegal blocks"}
_LABELS = {
    Game.FOOTBALL: {
        "Shooting": {
            Count.GOALS: "Goals",
            Count.SHOTS: "Shots",
            Count.SHOTS_ON_TARGET: "Shots on target",
            Count.SAVES: "Saves",
        },
        "Open play": _FLICKS,
        "Restarts won": {
            Count.THROW_INS: "Throw-ins",
            Count.CORNERS: "Corners",
            Count.GOAL_KICKS: "Goal kicks",
            Count.FREE_KICKS: "Free kicks",
            Count.PENALTIES: "Penalties",
        },
        "Offences": {
            **_OFFENCES,
            Count.YELLOW_CARDS: "Yellow cards",
            Count.ORANGE_CARDS: "Orange cards",
            Count.RED_CARDS: "Red cards",
        },
    },
    Game.RUGBY: {
        "Scoring": {
            Count.TRIES: "Tries",
            Count.CONVERSIONS: "Conversions",
            Count.PENALTY_GOALS: "Penalty goals",
            Count.DROP_GOALS: "Drop goals",
        },
        "Kicking": {
            Count.KICKS_AT_GOAL: "Kicks at goal",
            Count.KICKS_SCORED: "Kicks scored",
            Count.KICKS_FOR_GROUND: "Kicks for ground",
        },
        "Open play": {**_FLICKS, Count.GATHERS: "Gathers", Count.TACKLES: "Tackles made"},
        "Restarts won": {
            Count.PENALTIES: "Penalties",
            Count.SCRUMS: "Scrums awarded",
            Count.SCRUMS_WON: "Scrums won",
            Count.LINE_OUTS: "Line-outs awarded",
            Count.LINE_OUTS_WON: "Line-outs won",
            Count.DROP_OUTS: "Drop-outs",
        },
        "Offences": {Count.KNOCK_ONS: "Knock-ons", Count.FORWARD_PASSES: "Forward passes", **_OFFENCES},
    },
}
_ONLY_IF_ANY = {Count.YELLOW_CARDS, Count.ORANGE_CARDS, Count.RED_CARDS, Count.LINE_OUTS, Count.LINE_OUTS_WON}
"""Some rule sets have no such thing."""


def rows(rules: RuleSet, spells: Spells, counts: Counter[tuple[Count, Team]]) -> Iterator[Row]:
    held_s = spells.possession_s
    yield Row("possession", "The ball", "Possession", Unit.PERCENT, *_shares(held_s))
    yield Row(
        "possession_time", "The ball", "Time in possession", Unit.SECONDS, *(held_s[team] for team in Team)
    )
    yield Row("territory", "The ball", "Territory", Unit.PERCENT, *_shares(spells.territory_s))
    own_words = {
        RESTARTS[kind]: f"{capitalised(term)}s" for kind, term in rules.terms.items() if kind in RESTARTS
    }
    for group, labels in _LABELS[rules.game].items():
        for count, label in labels.items():
            home, away = (counts[count, team] for team in Team)
            if home or away or count not in _ONLY_IF_ANY:
                yield Row(count.value, group, own_words.get(count, label), Unit.COUNT, home, away)


def _shares(seconds: Mapping[Team, float]) -> tuple[float, float]:
    total_s = sum(seconds.values())
    if not total_s:
        return 0.0, 0.0
    return 100 * seconds[Team.HOME] / total_s, 100 * seconds[Team.AWAY] / total_s
