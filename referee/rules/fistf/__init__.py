"""Tournament table football, clauses S1-S49.

`FISTF` lists the judges in the order in which they are asked. Where a clause is the same as the boxed game's
it seats that judge, and `CITATIONS` gives its calls their tournament numbers.
"""

from dataclasses import replace
from functools import partial

from referee.rules.calls import CallKind, Reason
from referee.rules.engine import shared_judges
from referee.rules.engine.clock import Period, Timing, halves
from referee.rules.engine.judging import Judges
from referee.rules.engine.phases import OpenPlay, Restart, SetPiece
from referee.rules.engine.player_inputs import noted_at_restart
from referee.rules.fistf import (
    ball_out,
    blocks,
    discipline,
    keepers,
    offside,
    open_play,
    restarts,
    setting_up,
    shoot_out,
    ticks,
)
from referee.rules.football import FOOTBALL, possession
from referee.rules.football.offside import declared
from referee.rules.inputs import InputKind
from referee.table import FootballPitch

_COUNTERPARTS = {
    "S1": ("F2", "F3", "F4"),
    "S3": ("F11", "F12", "F37"),
    "S4": ("F13", "F14"),
    "S6": ("F36",),
    "S12": ("F24",),
    "S13": ("F27", "F31"),
    "S15": ("F48",),
    "S20": ("F39",),
    "S30": ("F21",),
    "S33": ("F8", "F9"),
    "S43": ("F50",),
    "S47": ("F1",),
    "S48": ("F5", "F7"),
}
CITATIONS = {boxed: clause for clause, those in _COUNTERPARTS.items() for boxed in those}

_NAMED = tuple(setting_up.DISTANCE_MM)

FISTF = replace(
    FOOTBALL,
    name="fistf",
    about="Tournament football, by FISTF's rules of 2016.",
    timing=Timing(
        halves=halves(15, "S1", break_minutes=3),
        extra_time=(Period("extra time", 600, "S1"),),
        is_sudden_death=True,
        shots_alternate=True,
        shots_across=shoot_out.spots_across,
    ),
    possession_rule="S4",
    opening=restarts.opening,
    judges={
        OpenPlay: Judges[FootballPitch, OpenPlay](
            touch=(
                ticks.touches_the_ball,
                open_play.any_figure_first,
                open_play.played_out_of_turn,
                ticks.ticked_figure_plays,
                blocks.not_waited_for,
                offside.passive_figure_plays,
                offside.played_forward,
                offside.at_touch,
                keepers.out_of_its_area,
            ),
            crossing=(offside.at_crossing, ball_out.over_touchline, ball_out.over_goal_line),
            rest=(
                restarts.short_flick_off,
                restarts.short_goal_flick,
                restarts.long_flick_in,
                ticks.not_allowed,
                ticks.hits_a_figure,
                ticks.tick,
                open_play.tried_out_of_turn,
                offside.at_rest,
                open_play.smashing,
                ticks.perhaps_a_tick,
                possession.missed,
                open_play.intercepted,
                open_play.kept,
            ),
            block_touch=(
                blocks.first_touch,
                blocks.unearned_and_hits,
                blocks.hits_the_attack,
                blocks.hits_its_own_side,
            ),
            block_rest=(blocks.unearned,),
            placed=(
                discipline.moved_by_hand,
                discipline.ball_handled,
                shared_judges.set_out,
                shared_judges.rearranged,
            ),
        ),
        Restart: Judges[FootballPitch, Restart](
            block_rest=(
                shoot_out.ball_untouched,
                restarts.taker_misses,
                setting_up.taker_not_named,
                shared_judges.extra_positioning_flick,
                setting_up.positioning_flick_hits,
            ),
            taken=(restarts.foul_flick_in, shared_judges.badly_set_up),
        ),
        SetPiece: Judges[FootballPitch, SetPiece](
            crossing=(shoot_out.shot_crosses,), rest=(shoot_out.shot_stops,)
        ),
    },
    set_ups=setting_up.SET_UPS,
    told={
        InputKind.ONSIDE: partial(declared, allowed=ticks.TICKS),
        InputKind.READY: noted_at_restart(CallKind.PENALTY, CallKind.SHOOT_OUT),
        InputKind.SPECIAL_FIGURE: FOOTBALL.told[InputKind.SPECIAL_FIGURE],
        InputKind.TAKER: noted_at_restart(*_NAMED),
        InputKind.DISTANCE: noted_at_restart(*_NAMED),
        InputKind.BACK: open_play.back_demanded,
        InputKind.SPARE_KEEPER: keepers.spare,
        InputKind.YELLOW_CARD: discipline.card,
        InputKind.ORANGE_CARD: discipline.card,
        InputKind.RED_CARD: discipline.card,
    },
    appeals={
        "S3": partial(discipline.appeal_flick, rule="S3"),
        "S2": discipline.appeal_time_wasting,
        "S8": partial(discipline.appeal_against_attacker, rule="S8", reason=Reason.TOO_SOON),
        "S18": keepers.appeal_early_move,
        "S20": discipline.appeal_body,
        "S26": blocks.appeal_hindrance,
        "S28": partial(discipline.appeal_against_attacker, rule="S28", reason=Reason.BLOCKED_BALL),
        "S29": partial(discipline.appeal_against_attacker, rule="S29", reason=Reason.TOO_SOON),
        "S39": partial(discipline.appeal_flick, rule="S39"),
        "S41": partial(discipline.appeal_from_the_spot, rule="S41", reason=Reason.KEEPER_FOUL),
        "S43": keepers.appeal_at_penalty,
        "S46": discipline.appeal_misconduct,
        "S47": partial(discipline.appeal_from_the_spot, rule="S47", reason=Reason.TOO_MANY_FIGURES),
    },
    restated=(*FOOTBALL.restated, restarts.as_free_flick, ticks.renewed, discipline.cited),
    citations=CITATIONS,
    offside_limits=offside.limits,
    late_block_s=0.0,
    shows_touches=False,
    terms={
        CallKind.FREE_KICK: "free-flick",
        CallKind.PENALTY: "penalty-flick",
        CallKind.THROW_IN: "flick-in",
        CallKind.GOAL_KICK: "goal-flick",
        CallKind.CORNER: "corner-flick",
    },
)
