"""Table rugby under the 1978 rules, with today's points: clauses R1-R62, and house rules H1-H19.

`_RUGBY` lists each phase's judges in the order in which they are asked, and the three codes are made from it.
`restarts.opening` tells a run from a pass or a kick. Offside is in `gathering` and `passing`.
"""

from dataclasses import replace
from functools import partial

from referee.rules.calls import CallKind, Reason
from referee.rules.engine import shared_judges
from referee.rules.engine.clock import Timing, halves
from referee.rules.engine.judging import Judges, RuleSet, swapping
from referee.rules.engine.phases import Carrying, Holding, Kicking, Loose, Passing, Restart, SetPiece
from referee.rules.inputs import InputKind
from referee.rules.rugby import (
    ball_out,
    carrying,
    declaring,
    gathering,
    kicks,
    league,
    line_out,
    measures,
    passing,
    restarts,
    running,
    scrum,
)
from referee.table import Game, RugbyPitch

_OUT = (ball_out.into_touch, ball_out.dead)

_RUGBY = RuleSet(
    name="rugby",
    about="",
    game=Game.RUGBY,
    figures=15,
    timing=Timing(halves=halves(20, "R2"), plays_to_stoppage=True),
    points={CallKind.TRY: 5, CallKind.CONVERSION: 2, CallKind.PENALTY_GOAL: 3, CallKind.DROP_GOAL: 3},
    possession_rule="R7",
    opening=restarts.opening,
    judges={
        Holding: Judges[RugbyPitch, Holding](
            touch=(passing.early_advance,),
            crossing=(ball_out.penalty_into_touch, *_OUT),
            rest=(
                passing.flicked_back,
                running.tackled,
                running.missed,
                kicks.wedge_misused,
                passing.undeclared,
                running.ran_on,
                gathering.played_in,
                kicks.lofted_run,
                running.ran,
            ),
            block_touch=(running.interference_with_run,),
            block_rest=(running.second_block,),
            placed=(
                declaring.passer_not_nearest,
                declaring.declared_by_placing,
                passing.set_back_crookedly,
                shared_judges.rearranged,
            ),
        ),
        Passing: Judges[RugbyPitch, Passing](
            crossing=_OUT,
            rest=(running.missed, passing.cut_out, passing.thrown),
            block_touch=(running.interference_with_ball,),
        ),
        Kicking: Judges[RugbyPitch, Kicking](
            crossing=(kicks.conversion_out, ball_out.penalty_into_touch, ball_out.kicked_into_touch, *_OUT),
            posts=(kicks.at_posts,),
            rest=(
                kicks.only_set_down,
                passing.taken_for_a_kick,
                kicks.charged_down,
                running.missed,
                kicks.fell_short,
                kicks.wedge_misused,
                kicks.kick_off,
                kicks.drop_out,
                kicks.from_a_mark,
                kicks.kicked_off,
                gathering.played_in,
                passing.received,
                measures.kicked_for_ground,
            ),
            block_touch=(running.interference_with_ball,),
        ),
        Loose: Judges[RugbyPitch, Loose](
            touch=(gathering.offside_at_touch,),
            crossing=_OUT,
            rest=(
                passing.flicked_back,
                gathering.offside_at_miss,
                gathering.missed,
                gathering.rolled,
                gathering.lost_from_view,
                gathering.attackers_gather,
                gathering.defenders_gather,
                gathering.knock_on,
                gathering.played_in,
                gathering.gathered,
            ),
            block_touch=(running.interference_with_ball,),
            placed=(shared_judges.rearranged,),
        ),
        Carrying: Judges[RugbyPitch, Carrying](
            rest=(
                carrying.runs_into_a_defender,
                carrying.runs_into_touch,
                carrying.runs_dead,
                carrying.crosses_the_line,
                carrying.carried,
            ),
            block_touch=(carrying.interference, running.interference_with_ball),
            block_rest=(carrying.tackle_ignored, running.second_block),
            placed=(carrying.ball_set_down,),
        ),
        Restart: Judges[RugbyPitch, Restart](
            block_rest=(
                carrying.pass_ignored,
                carrying.penalty_ignored,
                shared_judges.extra_positioning_flick,
            ),
            placed=(declaring.declared_at_scrum, line_out.landed),
            taken=(shared_judges.badly_set_up,),
        ),
        SetPiece: Judges[RugbyPitch, SetPiece](rest=(scrum.emerges, line_out.thrown_in)),
    },
    set_ups=restarts.SET_UPS,
    follows=measures.follows,
    restated=(measures.in_the_field, kicks.without_its_try),
    unexpected=(gathering.no_try_after_all,),
    told={
        InputKind.PASSING: declaring.declared_by_word,
        InputKind.KICKING: declaring.declared_by_word,
        InputKind.DROP_KICK: declaring.declared_by_word,
        InputKind.HANDING_OFF: declaring.declared_by_word,
        InputKind.ADVANTAGE: declaring.advantage,
    },
    appeals={
        "R4": partial(declaring.appeal_to_put_back, rule="R4", reason=Reason.ILLEGAL_FLICK),
        "R19": scrum.appeal_put_in,
        "R41": partial(declaring.appeal_to_put_back, rule="R41", reason=Reason.WEDGE_MISUSED),
    },
)

RUGBY_UNION = replace(
    _RUGBY,
    name="rugby-union",
    about="The 1978 rules of table rugby, fifteen a side, with today's points.",
    set_ups=restarts.UNION_SET_UPS,
    told={**_RUGBY.told, InputKind.MARK: declaring.mark},
    appeals={**_RUGBY.appeals, "R59": line_out.appeal_throw},
)
RUGBY_SEVENS = replace(
    RUGBY_UNION,
    name="rugby-sevens",
    about="As union, with seven a side and seven-minute halves. The side that scores kicks off.",
    figures=7,
    timing=replace(_RUGBY.timing, halves=halves(7, "R2", break_minutes=1)),
    scorers_kick_off=True,
)
RUGBY_LEAGUE = replace(
    swapping(
        {
            ball_out.kicked_into_touch: (league.kicked_into_touch,),
            ball_out.penalty_into_touch: (league.penalty_into_touch,),
        }
    )(_RUGBY),
    name="rugby-league",
    about="Thirteen a side, with league's points. Scrums replace line-outs, and there are no marks.",
    figures=13,
    points={CallKind.TRY: 4, CallKind.CONVERSION: 2, CallKind.PENALTY_GOAL: 2, CallKind.DROP_GOAL: 1},
    restated=(league.scrum_for_touch, *_RUGBY.restated),
)
