"""The boxed game of table football."""

from referee.rules.calls import CallKind
from referee.rules.football import ball_out, fouls, offside, possession, restarts
from referee.rules.judging import Judges, RuleSet
from referee.rules.phases import OpenPlay
from referee.table.markings import FootballPitch, Game

FOOTBALL = RuleSet(
    name="football",
    game=Game.FOOTBALL,
    possession_rule="F13",
    opening=restarts.opening,
    judges={
        OpenPlay: Judges[FootballPitch, OpenPlay](
            touch=(fouls.defender_first, restarts.played_twice, fouls.fourth_touch, offside.offside),
            crossing=(ball_out.over_touchline, ball_out.into_goal, ball_out.over_goal_line),
            rest=(restarts.short_kick_off, possession.missed, possession.intercepted, possession.kept),
            block_touch=(possession.illegal_block,),
            block_rest=(possession.second_block,),
        )
    },
    points={CallKind.GOAL: 1},
)
