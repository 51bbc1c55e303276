"""Table rugby under the 1978 rules, with today's points."""

from dataclasses import replace

from referee.rules.calls import CallKind
from referee.rules.judging import Judges, RuleSet
from referee.rules.phases import Holding, Kicking, Loose, Passing
from referee.rules.rugby import ball_out, gathering, in_goal, kicks, passing, restarts, running
from referee.table.markings import Game, RugbyPitch

_OUT = (ball_out.into_touch, ball_out.dead)

RUGBY_UNION = RuleSet(
    name="rugby-union",
    game=Game.RUGBY,
    possession_rule="R7",
    opening=restarts.opening,
    judges={
        Holding: Judges[RugbyPitch, Holding](
            crossing=_OUT,
            rest=(running.tackled, running.missed, in_goal.played_in, running.ran),
            block_touch=(running.interference_with_run,),
            block_rest=(running.second_block,),
        ),
        Passing: Judges[RugbyPitch, Passing](
            crossing=_OUT,
            rest=(running.missed, passing.cut_out, passing.thrown),
            block_touch=(running.interference_with_ball,),
        ),
        Kicking: Judges[RugbyPitch, Kicking](
            crossing=(kicks.conversion_out, *_OUT),
            posts=(kicks.at_posts,),
            rest=(
                kicks.fell_short,
                kicks.charged_down,
                running.missed,
                kicks.kicked_off,
                in_goal.played_in,
                kicks.for_ground,
            ),
            block_touch=(running.interference_with_ball,),
        ),
        Loose: Judges[RugbyPitch, Loose](
            touch=(gathering.offside_at_touch,),
            crossing=_OUT,
            rest=(
                gathering.offside_at_miss,
                gathering.missed,
                gathering.rolled,
                gathering.lost_from_view,
                in_goal.attackers_gather,
                in_goal.defenders_gather,
                gathering.knock_on,
                in_goal.played_in,
                gathering.gathered,
            ),
            block_touch=(running.interference_with_ball,),
        ),
    },
    points={CallKind.TRY: 5, CallKind.CONVERSION: 2, CallKind.PENALTY_GOAL: 3},
)
RUGBY_SEVENS = replace(RUGBY_UNION, name="rugby-sevens", scorers_kick_off=True)
