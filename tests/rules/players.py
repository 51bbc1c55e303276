"""Two simulated players, who mostly do as they are told, before a camera that mostly sees it."""

import random
from dataclasses import replace

from referee.errors import InputError
from referee.events import Doubt, Placed, Settled, Struck, Touch, ViewBack, ViewLost
from referee.rules import CallKind, Happening, Input, InputKind, Level, Reopened, begin, rule_set
from referee.rules.engine import periods
from referee.rules.engine.phases import Carrying, Interval, Loose, Restart
from referee.rules.options import OPTIONS
from referee.rules.rule_sets import RULE_SETS
from referee.table.blindness import Blindness
from referee.table.geometry import Measured, Point
from referee.table.pieces import BALL, Team
from tests.rules.line_ups import FIGURES, forward, kick_at_goal, kick_off, line_up, shoot_out_shot
from tests.rules.notation import Match, piece
from tests.rules.pitches import football_pitch, rugby_pitch

HALF_MINUTES = 2
"""Short halves, so that more of each match is spent on whistles, breaks and kick-offs."""


class Players(Match):
    """Each chance is per flick, except `loss` and `doubt`, which are per event."""

    def __init__(
        self,
        seed: int,
        disobedience: float = 0.1,
        loss: float = 0.03,
        meddling: float = 0.15,
        doubt: float = 0.0,
    ) -> None:
        self.dice = random.Random(seed)
        self.disobedience, self.loss, self.meddling = disobedience, loss, meddling
        self.doubt = doubt
        self.heard: list[tuple[Happening, float]] = []
        self.decisions: list = []
        rules = self._choose_rules(list(RULE_SETS)[seed % len(RULE_SETS)])
        pitch = football_pitch() if rules.game == "football" else rugby_pitch()
        self.opening_state = begin(rules, pitch)
        super().__init__(rules, pitch, "kick_off:home", {})
        line_up(self, 1)

    def _choose_rules(self, name: str):
        offered = [option.name for option in OPTIONS.values() if name in option.offered_in]
        while True:
            options = [option for option in offered if self.dice.random() < 0.2]
            options += ["carrying"] * any("carrying" in OPTIONS[option].needs for option in options[:3])
            try:
                return rule_set(name, options, self.dice.choice(list(Level)), {"half_minutes": HALF_MINUTES})
            except InputError:
                continue

    def send(self, happening: Happening):
        is_doubted = self.doubt and isinstance(happening, Struck | Touch | Settled | Placed)
        for each in (
            self._in_doubt(happening) if is_doubted and self.dice.random() < self.doubt else [happening]
        ):
            self._tell(each)
        return self

    def _in_doubt(self, event) -> list[Happening]:
        """Another figure, one more touch or nothing at all, as the best explanation or the runner-up."""
        other = piece(self.dice.choice(FIGURES[self.dice.choice(list(Team))]))
        explanations: list[tuple] = [(event,), ()]
        if isinstance(event, Struck):
            explanations[1] = (replace(event, piece=other),)
        elif isinstance(event, Settled):
            touch = Touch(event.t, event.flick, BALL, other, Point(0, 0), event.after, Measured(0.0))
            explanations[1] = (touch, event)
        self.dice.shuffle(explanations)
        best, runner_up = explanations
        return [
            Doubt(event.t, getattr(event, "flick", -1), self.dice.uniform(0.5, 0.99), len(best), runner_up),
            *best,
        ]

    def _tell(self, happening: Happening) -> None:
        if isinstance(happening, Input | Reopened) or self.dice.random() >= self.loss:
            self.heard.append((happening, self.t))
            decisions = self.umpire.take(happening, self.t)
            self.decisions += decisions
            self.made += [decision.call for decision in decisions if not decision.silent]

    def behave(self) -> None:
        self.disobedience = self.loss = self.meddling = self.doubt = 0

    def take_a_turn(self) -> None:
        if self.dice.random() < self.meddling:
            self._meddle()
        if self.dice.random() < self.disobedience:
            self._disobey()
        else:
            self._obey()
        self.tick(self.dice.uniform(0.1, 3))

    @property
    def ball(self) -> Point:
        return self.layout[BALL].at

    def play_cleanly(self, team: Team) -> None:
        """A short, straight touch in midfield that breaks no rule."""
        way, name = forward(self, team), self._fresh_figure(team)
        y = self.dice.uniform(-200, 200)
        self.move(**{each: (-way * 250, 60 * n) for n, each in enumerate(FIGURES[team])})
        self.move(**{f"{team[0]}k": None})
        self.move(ball=(-way * 150, y), **{name: (-way * 180, y)})
        self.flick(name, "ball", ball=(-way * 120, y), **{name: (-way * 155, y)})

    def _fresh_figure(self, team: Team) -> str:
        runner = getattr(self.state.phase, "runner", None) or getattr(self.state.phase, "carrier", None)
        if runner and runner.team is team:
            return runner.name
        last = self.flicks[-1].name if self.flicks else None
        return self.dice.choice([name for name in FIGURES[team] if name != last])

    def _obey(self) -> None:
        state, phase = self.state, self.state.phase
        if state.paused:
            self.say("resume")
        elif state.blind:
            self.send(ViewBack(self.wait(1), self.layout, self.dice.random() < 0.5))
        elif isinstance(phase, Interval):
            period = periods.next_period(state)
            kick_off(self, phase.team, state.home_attacks * (-1 if period and period.changes_ends else 1))
        elif isinstance(phase, Restart):
            self._restart(phase)
        else:
            self.place(**self.places)
            self._open_play(phase.team)

    def _restart(self, restart: Restart) -> None:
        team, way, dice = restart.team, forward(self, restart.team), self.dice
        if restart.kind is CallKind.KICK_OFF:
            kick_off(self, team)
            return
        if restart.kind is CallKind.SHOOT_OUT:
            shoot_out_shot(self, team, dice.random() < 0.5)
            return
        self.place(**self.places)
        x, y = self.ball
        for side in dice.choices(list(Team), k=dice.randrange(3)):
            self._position(side)
        if restart.kind is CallKind.CONVERSION or (restart.kind, self.state.rules.game) == (
            "penalty",
            "rugby",
        ):
            kick_at_goal(self, team, dice.random() < 0.6)
        elif restart.kind in (CallKind.SCRUM, CallKind.LINE_OUT):
            self._set_piece(restart, x, y)
        else:
            name = self._fresh_figure(team)
            self.place(**{name: (x - way * 20, y * 1.05)})
            self.flick(name, "ball", ball=(x * 0.7 + way * dice.uniform(20, 150), y * 0.6))

    def _set_piece(self, restart: Restart, x: float, y: float) -> None:
        scrum, dice = restart.kind is CallKind.SCRUM, self.dice
        for team in Team:
            across = [y - 24, y, y + 24] if scrum else [y * share for share in (0.8, 0.7, 0.6)]
            rows = zip(FIGURES[team], across, strict=False)
            self.place(**{name: (x - forward(self, team) * 40, at) for name, at in rows})
        if scrum:
            self.flick("ball", ball=(x + dice.uniform(-90, 90), 0.8 * y + dice.uniform(-60, 60)))
        else:
            self.flick("ball", *dice.choice([["ball>h9"], ["ball>a9"], []]), ball=(x, 0.7 * y))

    def _open_play(self, team: Team) -> None:
        dice, way, name = self.dice, forward(self, team), self._fresh_figure(team)
        if isinstance(self.state.phase, Carrying) and dice.random() < 0.7:
            x, y = self.layout[piece(name)].at
            self.flick(name, **{name: (x + way * dice.uniform(30, 300), 0.8 * y + dice.uniform(-120, 120))})
            return
        if (
            self.state.rules.game == "rugby"
            and not isinstance(self.state.phase, Loose)
            and dice.random() < 0.3
        ):
            self.say(dice.choice(["passing", "passing", "kicking", "drop_kick", "handing_off"]), team)
            way *= dice.choice([-1, 1])
        self._go_for_the_ball(name, way)
        if dice.random() < 0.4:
            self._position(team.opponents)

    def _go_for_the_ball(self, name: str, way: int) -> None:
        dice, (x, y) = self.dice, self.ball
        opponent = dice.choice(FIGURES[piece(name).team.opponents])
        touches = dice.choices(
            [["ball"], [], ["ball", f"ball>{opponent}"], ["ball", f"ball>{opponent}?"], [opponent, "ball"]],
            [14, 2, 2, 1, 1],
        )[0]
        if not touches:
            self.flick(name, nearest_mm=dice.uniform(0, 40), seen=dice.random() < 0.8, **{name: (x, y + 40)})
            return
        end = (
            x + way * dice.choice([30, 60, 200, 300]),
            dice.choice([y * 0.5, 0, y * 0.5, dice.uniform(-460, 460)]),
        )
        end = (min(max(end[0], -640), 640), end[1])
        self.move(**{name: (x - way * 30, y)}).strike(name, dice.uniform(0.3, 2))
        for touch in touches:
            self.touch(touch, sent_rad=0 if way > 0 else 3.14)
        if dice.random() < 0.2:
            self.at_posts(dice.uniform(-30, 30), dice.uniform(-20, 50), forward(self, piece(name).team))
        self.roll(end, Measured(dice.choice([0, 0, 40]), 5))
        self.settle(**{name: (end[0] - way * dice.uniform(22, 80), end[1])})

    def _position(self, team: Team) -> None:
        name, dice = self.dice.choice(FIGURES[team]), self.dice
        touches = dice.choices([[], ["ball"], [dice.choice(FIGURES[team.opponents])]], [18, 1, 1])[0]
        self.flick(
            name, *touches, nearest_mm=90, **{name: (dice.uniform(-500, 500), dice.uniform(-350, 350))}
        )

    def _disobey(self) -> None:
        dice, team = self.dice, self.dice.choice(list(Team))
        match dice.randrange(7):
            case 0 | 1:
                self._go_for_the_ball(dice.choice(FIGURES[team]), forward(self, team))
            case 2:
                self.place(ball=self._anywhere())
            case 3:
                self.place(**{name: self._anywhere() for name in FIGURES[team][: dice.randrange(1, 6)]})
            case 4:
                kick_off(self, team, dice.choice([-1, 1]))
            case 5:
                self.send(ViewLost(self.wait(0.1), dice.choice(list(Blindness))))
            case _:
                self.flick("ball", ball=self._anywhere())

    def _anywhere(self) -> tuple[float, float]:
        return self.dice.uniform(-550, 550), self.dice.uniform(-380, 380)

    def _meddle(self) -> None:
        dice = self.dice
        if dice.random() < 0.03:
            self.send(Reopened(self.t))
            return
        kind = dice.choice(dice.choice([["undo", "other_team", "play_on", "yes", "no"], list(InputKind)]))
        if kind == "red_card" and dice.random() < 0.8:
            return
        details = {
            "call": dice.choice([None, None, None, dice.randint(1, len(self.decisions) + 1)]),
            "award": dice.choice(list(CallKind)),
            "points": dice.randrange(10),
            "clock_s": dice.uniform(0, 60 * HALF_MINUTES),
            "period": dice.choice([None, None, 1, 2, 3, 9]),
            "rule": dice.choice([None, "F1", *self.state.rules.appeals]),
        }
        self.say(kind, dice.choice(list(Team)), **details)
        if kind == "appeal":
            self.say(dice.choice(["yes", "no"]))
