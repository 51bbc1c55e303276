"""A match's statistics, from one pass over its record."""

from collections import Counter

from referee.match.account import Account
from referee.review.stats.counts import count_calls, count_flicks
from referee.review.stats.figures import Statistics
from referee.review.stats.football import count_football, shot_of
from referee.review.stats.rows import rows
from referee.review.stats.rugby import count_rugby, kick_at_goal
from referee.review.stats.spells import Spells
from referee.review.stats.turns import Turns
from referee.table.markings import FootballPitch


def statistics(account: Account) -> Statistics:
    """The match as it now stands, so they follow every correction."""
    pitch = account.table.pitch
    spells, followed = Spells(pitch, account.start_t), Turns()
    for step in account.steps():
        spells.follow(step)
        followed.follow(step)
    turns = followed.finished()
    plays = [turn for turn in turns if turn.is_play and not turn.is_put_back]
    standing = [each.call for each in account.calls if each.stands]
    counts = Counter(count_flicks(turns)) + Counter(count_calls(standing))
    if isinstance(pitch, FootballPitch):
        counts.update(count_football(plays, pitch))
        shots = [shot_of(turn, pitch) for turn in plays]
    else:
        counts.update(count_rugby(plays))
        shots = [kick_at_goal(turn) for turn in plays]
    return Statistics(
        rows=tuple(rows(account.rules, spells, counts)),
        shots=tuple(filter(None, shots)),
        ball_heat=spells.ball.heat_map(),
        figure_heat={team: grid.heat_map() for team, grid in spells.figures.items()},
        duration_s=account.end_t - account.start_t,
        in_play_s=spells.in_play_s,
        unseen_s=sum(stretch.to_t - stretch.from_t for stretch in account.unseen),
        open_questions=sum(each.is_open for each in account.calls),
        corrected_calls=sum(call.amends is not None for call in standing),
    )
