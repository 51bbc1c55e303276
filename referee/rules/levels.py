"""How much the referee calls. A gentler level sends some of the judges home."""

from collections.abc import Mapping

from referee.rules import set_ups
from referee.rules.amending import AnyJudge, swapping
from referee.rules.choices import Level
from referee.rules.fistf import discipline, open_play
from referee.rules.fistf import offside as tournament_offside
from referee.rules.fistf import restarts as tournament_restarts
from referee.rules.football import fouls, offside, penalties, possession, restarts, setting_up
from referee.rules.judging import RuleSet
from referee.rules.rugby import ball_out, declaring, gathering, kicks, league, passing, running, short_kicks

_SETTING_UP: tuple[AnyJudge, ...] = (
    set_ups.badly_set_up,
    set_ups.extra_positioning_flick,
    setting_up.moved_forward,
    setting_up.wall_too_big,
    penalties.not_ready,
    fouls.moved_by_hand,
    fouls.ball_handled,
    discipline.ball_handled,
    open_play.played_too_soon,
    tournament_restarts.taker_not_named,
    declaring.passer_not_nearest,
    passing.set_back_crookedly,
)
_FINE_POINTS: tuple[AnyJudge, ...] = (
    restarts.short_kick_off,
    restarts.foul_throw,
    restarts.played_twice,
    fouls.fourth_touch,
    offside.offside,
    possession.second_block,
    penalties.penalty_saved,
    penalties.penalty_wide,
    tournament_offside.played_forward,
    tournament_offside.at_touch,
    tournament_offside.at_crossing,
    tournament_offside.at_rest,
    open_play.unearned_block,
    open_play.tick_touches,
    open_play.tick_hits_a_figure,
    discipline.keeper_out_of_its_area,
    gathering.offside_at_touch,
    gathering.offside_at_miss,
    passing.early_advance,
    running.ran_on,
    running.second_block,
    kicks.wedge_misused,
    ball_out.kicked_into_touch,
    league.kicked_into_touch,
    short_kicks.kick_off,
    short_kicks.drop_out,
    short_kicks.from_a_mark,
)
_SENT_HOME: Mapping[Level, tuple[AnyJudge, ...]] = {
    Level.FRIENDLY: _SETTING_UP + _FINE_POINTS,
    Level.STANDARD: _SETTING_UP,
    Level.STRICT: (),
}


def at_level(rules: RuleSet, level: Level) -> RuleSet:
    """An option is always called: the players asked for it by name."""
    return swapping(dict.fromkeys(_SENT_HOME[level], ()))(rules)
