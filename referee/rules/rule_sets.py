"""The rule sets on offer, and making one to the players' choice of options and level."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.errors import InputError
from referee.rules import fistf, football, rugby
from referee.rules.engine import shared_judges
from referee.rules.engine.judging import AnyJudge, Choices, Level, RuleSet, swapping
from referee.rules.fistf import FISTF
from referee.rules.football import FOOTBALL
from referee.rules.options import OPTIONS, SETTINGS, Option
from referee.rules.rugby import RUGBY_LEAGUE, RUGBY_SEVENS, RUGBY_UNION
from referee.table import Game

_SETTING_UP: tuple[AnyJudge, ...] = (
    shared_judges.badly_set_up,
    shared_judges.extra_positioning_flick,
    football.setting_up.moved_forward,
    football.setting_up.wall_too_big,
    football.penalties.not_ready,
    football.fouls.moved_by_hand,
    football.fouls.ball_handled,
    fistf.discipline.moved_by_hand,
    fistf.discipline.ball_handled,
    fistf.blocks.not_waited_for,
    fistf.restarts.foul_flick_in,
    fistf.setting_up.taker_not_named,
    fistf.setting_up.positioning_flick_hits,
    rugby.declaring.passer_not_nearest,
    rugby.passing.set_back_crookedly,
)
_FINE_POINTS: tuple[AnyJudge, ...] = (
    football.restarts.short_kick_off,
    football.restarts.foul_throw,
    football.restarts.played_twice,
    football.fouls.fourth_touch,
    football.offside.offside,
    football.possession.second_block,
    football.penalties.penalty_saved,
    football.penalties.penalty_wide,
    fistf.offside.played_forward,
    fistf.offside.at_touch,
    fistf.offside.at_crossing,
    fistf.offside.at_rest,
    fistf.offside.passive_figure_plays,
    fistf.open_play.played_out_of_turn,
    fistf.open_play.tried_out_of_turn,
    fistf.open_play.smashing,
    fistf.blocks.unearned,
    fistf.blocks.unearned_and_hits,
    fistf.blocks.hits_its_own_side,
    fistf.ticks.not_allowed,
    fistf.ticks.touches_the_ball,
    fistf.ticks.hits_a_figure,
    fistf.ticks.ticked_figure_plays,
    fistf.keepers.out_of_its_area,
    fistf.restarts.short_flick_off,
    fistf.restarts.short_goal_flick,
    fistf.restarts.long_flick_in,
    fistf.restarts.taker_misses,
    rugby.gathering.offside_at_touch,
    rugby.gathering.offside_at_miss,
    rugby.passing.early_advance,
    rugby.running.ran_on,
    rugby.running.second_block,
    rugby.kicks.wedge_misused,
    rugby.ball_out.kicked_into_touch,
    rugby.league.kicked_into_touch,
    rugby.kicks.kick_off,
    rugby.kicks.drop_out,
    rugby.kicks.from_a_mark,
)
_LEFT_OUT: Mapping[Level, tuple[AnyJudge, ...]] = {
    Level.FRIENDLY: _SETTING_UP + _FINE_POINTS,
    Level.STANDARD: _SETTING_UP,
    Level.STRICT: (),
}

RULE_SETS = {rules.name: rules for rules in (FOOTBALL, FISTF, RUGBY_UNION, RUGBY_LEAGUE, RUGBY_SEVENS)}


def rule_set(
    name: str,
    options: Sequence[str] = (),
    level: Level = Level.STANDARD,
    settings: Mapping[str, float] | None = None,
) -> RuleSet:
    """The rule set of that name, with the players' choices applied. A bad choice raises `InputError`."""
    if name not in RULE_SETS:
        raise InputError(f"There are no rules called '{name}'. Choose from {', '.join(RULE_SETS)}.")
    chosen = {_option(name, option).name for option in options}
    choices = Choices(
        name, tuple(option for option in OPTIONS if option in chosen), level, dict(settings or {})
    )
    _check(choices)
    rules = replace(RULE_SETS[name], choices=choices)
    for option in choices.options:
        for change in OPTIONS[option].changes:
            rules = change(rules)
    return at_level(_with_settings(rules, choices.settings), level)


def default_rules(game: Game) -> str:
    return {Game.FOOTBALL: FOOTBALL, Game.RUGBY: RUGBY_UNION}[game].name


def at_level(rules: RuleSet, level: Level) -> RuleSet:
    """The rule set without the judges that this level leaves out. An option that was asked for stays."""
    return swapping(dict.fromkeys(_LEFT_OUT[level], ()))(rules)


def _option(rules: str, name: str) -> Option:
    """The option of that name or, for a house rule, of that clause."""
    named = [
        option
        for option in OPTIONS.values()
        if name == option.name or (option.clause.startswith("H") and name.upper() == option.clause)
    ]
    if named and rules in named[0].offered_in:
        return named[0]
    if named:
        raise InputError(
            f"The option '{named[0].name}' is for {' and '.join(named[0].offered_in)}, not for '{rules}'."
        )
    choice = ", ".join(option.name for option in OPTIONS.values() if rules in option.offered_in)
    raise InputError(f"The rules '{rules}' have no option '{name}'. Choose from {choice}.")


def _check(choices: Choices) -> None:
    for option in (OPTIONS[name] for name in choices.options):
        if rival := next((name for name in option.excludes if name in choices.options), None):
            raise InputError(
                f"The options '{option.name}' and '{rival}' cannot be played together. Choose one."
            )
        if option.needs and not set(option.needs) & set(choices.options):
            needed = " or ".join(f"'{name}'" for name in option.needs)
            raise InputError(f"The option '{option.name}' needs {needed} as well.")
    for name, value in choices.settings.items():
        if (setting := SETTINGS.get(name)) is None:
            raise InputError(f"There is no setting called '{name}'. Choose from {', '.join(SETTINGS)}.")
        if setting.needs and setting.needs not in choices.options:
            raise InputError(f"The setting '{name}' needs the option '{setting.needs}'.")
        if not setting.least <= value <= setting.most or (setting.whole and value != int(value)):
            number = "a whole number" if setting.whole else "a number"
            raise InputError(
                f"'{name}' must be {number} from {setting.least:g} to {setting.most:g}, not {value:g}."
            )


def _with_settings(rules: RuleSet, settings: Mapping[str, float]) -> RuleSet:
    if "half_minutes" in settings:
        halves = tuple(replace(half, length_s=60 * settings["half_minutes"]) for half in rules.timing.halves)
        rules = replace(rules, timing=replace(rules.timing, halves=halves))
    return replace(rules, figures=int(settings.get("figures", rules.figures)))
