"""Tournament table football: the boxed game, with the differences S1-S21.

`FISTF` is `FOOTBALL` with some judges swapped for those in this package.
"""

from dataclasses import replace
from functools import partial

from referee.rules.calls import CallKind, Reason
from referee.rules.engine import shared_judges
from referee.rules.engine.clock import Period, Timing, halves
from referee.rules.engine.judging import swapping
from referee.rules.engine.player_inputs import noted_at_restart
from referee.rules.fistf import ball_out, discipline, offside, open_play, restarts
from referee.rules.football import FOOTBALL, fouls, possession
from referee.rules.football import ball_out as boxed_ball_out
from referee.rules.football import offside as boxed_offside
from referee.rules.football.offside import declared, onside_flick
from referee.rules.inputs import InputKind

_JUDGED = swapping(
    {
        fouls.defender_first: (open_play.tick_touches, open_play.any_figure_first, open_play.played_too_soon),
        boxed_offside.offside: (offside.played_forward, offside.at_touch, discipline.keeper_out_of_its_area),
        boxed_ball_out.over_touchline: (offside.at_crossing, ball_out.over_touchline),
        boxed_ball_out.over_goal_line: (ball_out.straight_in, ball_out.over_goal_line),
        onside_flick: (open_play.tick_hits_a_figure, open_play.tick, offside.at_rest),
        possession.intercepted: (open_play.intercepted,),
        possession.illegal_block: (open_play.block_hits_moving_ball, possession.illegal_block),
        possession.second_block: (open_play.unearned_block,),
        fouls.ball_handled: (discipline.ball_handled,),
        shared_judges.extra_positioning_flick: (
            restarts.taker_not_named,
            shared_judges.extra_positioning_flick,
        ),
    }
)(FOOTBALL)

_NAMED = tuple(restarts.DISTANCE_MM)

FISTF = replace(
    _JUDGED,
    name="fistf",
    about=(
        "Tournament football. Its source is partial: extracts of FISTF's rules from 2005 to 2016, and a "
        "club's summary. Where they are silent, the boxed game's clause stands."
    ),
    timing=Timing(
        halves=halves(15, "S1"), extra_time=(Period("extra time", 600, "S1"),), shots_alternate=True
    ),
    set_ups=restarts.SET_UPS,
    told={
        **FOOTBALL.told,
        InputKind.ONSIDE: partial(declared, allowed=open_play.TICKS),
        InputKind.TAKER: noted_at_restart(*_NAMED),
        InputKind.DISTANCE: noted_at_restart(*_NAMED),
        InputKind.BACK: open_play.back_demanded,
        InputKind.SPARE_KEEPER: discipline.spare_keeper,
        InputKind.YELLOW_CARD: discipline.card,
        InputKind.ORANGE_CARD: discipline.card,
        InputKind.RED_CARD: discipline.card,
    },
    appeals={
        "S3": partial(fouls.appeal_flick, rule="S3", reason=Reason.ILLEGAL_FLICK),
        **FOOTBALL.appeals,
        "S2": discipline.appeal_time_wasting,
        "S18": discipline.appeal_keeper_foul,
        "S20": partial(fouls.appeal_handball, rule="S20"),
    },
    restated=(*FOOTBALL.restated, restarts.as_free_flick),
    terms={
        CallKind.FREE_KICK: "free-flick",
        CallKind.PENALTY: "penalty-flick",
        CallKind.THROW_IN: "flick-in",
        CallKind.GOAL_KICK: "goal-flick",
        CallKind.CORNER: "corner-flick",
    },
)
