"""A match's statistics, from one pass over its record, in each game's own words."""

from collections import Counter
from collections.abc import Iterator, Mapping

from referee.match.history import History
from referee.output.stats.counts import Count, count_calls, count_flicks
from referee.output.stats.figures import Row, Statistics, Unit
from referee.output.stats.shots_and_passes import count_football, count_rugby, kick_at_goal, shot_of
from referee.output.stats.spells import Spells
from referee.output.stats.turns import Turns
from referee.rules import RuleSet
from referee.rules.wording import capitalised
from referee.table.markings import FootballPitch
from referee.table.pieces import Team

_ONLY_IF_ANY = {Count.YELLOW_CARDS, Count.ORANGE_CARDS, Count.RED_CARDS, Count.LINE_OUTS, Count.LINE_OUTS_WON}
"""Some rule sets have no such thing."""


def statistics(history: History) -> Statistics:
    """The statistics of the match as it now stands, after every correction."""
    pitch = history.table.pitch
    spells, followed = Spells(pitch, history.start_t), Turns()
    for step in history.steps():
        spells.follow(step)
        followed.follow(step)
    turns = followed.finished()
    plays = [turn for turn in turns if turn.is_play and not turn.is_put_back]
    standing = [each.call for each in history.calls if each.stands]
    counts = Counter(count_flicks(turns)) + Counter(count_calls(standing))
    if isinstance(pitch, FootballPitch):
        counts.update(count_football(plays, pitch))
        shots = [shot_of(turn, pitch) for turn in plays]
    else:
        counts.update(count_rugby(plays))
        shots = [kick_at_goal(turn) for turn in plays]
    return Statistics(
        rows=tuple(rows(history.rules, spells, counts)),
        shots=tuple(filter(None, shots)),
        ball_heat=spells.ball.heat_map(),
        figure_heat={team: grid.heat_map() for team, grid in spells.figures.items()},
        duration_s=history.end_t - history.start_t,
        in_play_s=spells.in_play_s,
        unseen_s=sum(stretch.to_t - stretch.from_t for stretch in history.unseen),
        open_questions=sum(each.is_open for each in history.calls),
        corrected_calls=sum(call.amends is not None for call in standing),
    )


def rows(rules: RuleSet, spells: Spells, counts: Counter[tuple[Count, Team]]) -> Iterator[Row]:
    held_s = spells.possession_s
    yield Row("possession", "The ball", "Possession", Unit.PERCENT, *_shares(held_s))
    yield Row(
        "possession_time", "The ball", "Time in possession", Unit.SECONDS, *(held_s[team] for team in Team)
    )
    yield Row("territory", "The ball", "Territory", Unit.PERCENT, *_shares(spells.territory_s))
    for count in Count:
        home, away = (counts[count, team] for team in Team)
        if rules.game in count.games and (home or away or count not in _ONLY_IF_ANY):
            term = count.kind and rules.terms.get(count.kind)
            label = f"{capitalised(term)}s" if term else count.label
            yield Row(count.name.lower(), count.heading, label, Unit.COUNT, home, away)


def _shares(seconds: Mapping[Team, float]) -> tuple[float, float]:
    total_s = sum(seconds.values())
    if not total_s:
        return 0.0, 0.0
    return 100 * seconds[Team.HOME] / total_s, 100 * seconds[Team.AWAY] / total_s
