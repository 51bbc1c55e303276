"""The boxed game of table football, clauses F1-F55.

`FOOTBALL` lists the judges in the order in which they are asked. Each module holds those of a few clauses.
"""

from functools import partial

from referee.rules.calls import CallKind, Reason
from referee.rules.engine import shared_judges
from referee.rules.engine.clock import Period, Timing, halves
from referee.rules.engine.judging import Judges, RuleSet
from referee.rules.engine.phases import OpenPlay, Restart, SetPiece
from referee.rules.engine.player_inputs import noted_at_restart
from referee.rules.football import (
    ball_out,
    fouls,
    offside,
    penalties,
    possession,
    restarts,
    setting_up,
    spots,
)
from referee.rules.inputs import InputKind
from referee.table import FootballPitch, Game

FOOTBALL = RuleSet(
    name="football",
    about="The boxed game of table football.",
    game=Game.FOOTBALL,
    figures=10,
    timing=Timing(
        halves=halves(10, "F2", break_minutes=2),
        extra_time=(
            Period("first period of extra time", 180, "F3"),
            Period("second period of extra time", 180, "F3", changes_ends=True),
        ),
    ),
    points={CallKind.GOAL: 1},
    possession_rule="F13",
    opening=restarts.opening,
    judges={
        OpenPlay: Judges[FootballPitch, OpenPlay](
            touch=(fouls.defender_first, restarts.played_twice, fouls.fourth_touch, offside.offside),
            crossing=(ball_out.over_touchline, penalties.penalty_wide, ball_out.over_goal_line),
            rest=(
                restarts.short_kick_off,
                restarts.foul_throw,
                restarts.thrower_to_the_line,
                penalties.penalty_saved,
                offside.onside_flick,
                possession.missed,
                possession.intercepted,
                possession.kept,
            ),
            block_touch=(possession.illegal_block,),
            block_rest=(possession.second_block,),
            placed=(fouls.moved_by_hand, fouls.ball_handled, shared_judges.set_out, shared_judges.rearranged),
        ),
        Restart: Judges[FootballPitch, Restart](
            block_rest=(penalties.shot_misses_the_ball, shared_judges.extra_positioning_flick),
            placed=(setting_up.moved_forward, setting_up.wall_too_big),
            taken=(penalties.not_ready, shared_judges.badly_set_up),
        ),
        SetPiece: Judges[FootballPitch, SetPiece](
            crossing=(penalties.shot_crosses,), rest=(penalties.shot_stops,)
        ),
    },
    set_ups=setting_up.SET_UPS,
    follows=spots.follows,
    offside_limits=offside.limits,
    restated=(offside.once_a_possession,),
    unexpected=(restarts.no_goal_after_all,),
    told={
        InputKind.ONSIDE: offside.declared,
        InputKind.READY: noted_at_restart(CallKind.PENALTY),
        InputKind.SPECIAL_FIGURE: noted_at_restart(CallKind.THROW_IN, CallKind.GOAL_KICK, CallKind.CORNER),
    },
    appeals={
        "F11": partial(fouls.appeal_flick, rule="F11", reason=Reason.ILLEGAL_FLICK),
        "F6": penalties.appeal_keeper_in_shoot_out,
        "F12": fouls.appeal_flicked_keeper,
        "F37": fouls.appeal_moved_figure,
        "F39": fouls.appeal_handball,
        "F47": offside.appeal_not_marking,
        "F50": penalties.appeal_keeper_at_penalty,
    },
)
