"""What the event stage believes about table games before it has seen a flick.

Each is a broad prior, not a threshold: it says how surprising something is, and the evidence can outweigh it.
"""

import math
from dataclasses import dataclass

from referee.table import Game


@dataclass(frozen=True, slots=True)
class Spread:
    """A log-normal distribution: its median, and the factor that is one standard deviation."""

    median: float
    factor: float

    def log_density(self, value: float) -> float:
        sigma = math.log(self.factor)
        return -((math.log(value / self.median) / sigma) ** 2) / 2 - math.log(value * sigma * math.tau**0.5)


@dataclass(frozen=True, slots=True)
class Parameters:
    """The event stage's priors, each with a physical meaning."""

    # What hands do. A chance is that of its happening to a piece that a hand has come to.
    flick_chance: float = 0.1
    flick_mm: Spread = Spread(55.0, 2.6)
    carry_chance: float = 0.03
    carry_mm: Spread = Spread(85.0, 3.5)
    setting_out_factor: float = 6.0
    """How much likelier a carry is while the players are setting something out."""
    jog_chance: float = 0.03
    jog_mm: Spread = Spread(1.8, 2.4)
    """A finger that settles against a base shifts it, or the fit of it."""
    unaided_chance: float = 0.002
    """That the ball is sent off by no figure: by the rugby kicker, the scrummer or a toss."""
    ball_mm: Spread = Spread(60.0, 3.5)
    knocked_mm: Spread = Spread(10.0, 3.0)
    """How far a figure goes when another piece runs into it."""
    hand_unseen_chance: float = 0.03
    """That a hand was at a piece, and the mask did not show it."""
    at_hand_mm: float = 24.0
    """A piece's centre is no further than this from a finger that is on it."""
    carry_s: float = 0.4
    carry_mm_s: float = 1000.0
    """A carry takes that long to lift and set down, and travels at about this speed."""
    withdraws_s: float = 0.35
    """How long a hand usually stays once it has done its work."""
    lingers_s: float = 1.0
    """How long a hand is usually at a piece, in any part of which it might have moved it."""
    next_flick_s: float = 0.6
    """Nobody flicks a figure, sees it stop and flicks it again sooner."""

    # What pieces do. The frictions are only where learning starts.
    sliding_mm_s2: float = 2000.0
    rolling_mm_s2: float = 450.0
    ball_to_figure: float = 0.55
    figure_to_figure: float = 0.75
    figure_to_ball: float = 0.9
    """The speed with which a piece leaves, as a share of the speed at which it was hit."""
    felt_chance: float = 0.3
    """That a touch which sets nothing moving is more than two outlines seeming to meet."""
    throw_rad: float = 0.2
    oval_throw_rad: float = 0.55
    """How far from straight away from the blow a piece leaves."""
    swerve_mm_s2: float = 450.0
    oval_swerve_mm_s2: float = 1200.0
    """How hard spin, and the nap of the cloth, bend a path."""
    curve_share: float = 0.05
    """How far a path strays from the straight, as a share of its length."""

    # What the camera does.
    outline_mm: float = 0.5
    """The error in a gap that comes of the pieces' sizes, and of their leaning."""
    unnoticed_s: float = 0.06
    """How long a piece can seem still after it has set off. A nudge can go unnoticed ten times as long."""
    blunder_chance: float = 0.02
    """That any one measurement is simply wrong."""

    # When to speak.
    firm: float = 0.98
    """An explanation as probable as this is told without its runner-up."""
    hold_s: float = 0.12
    """Long enough for a nudge or a deflection to show, and take its place in the order."""
    patience_s: float = 1.6
    """How long to wait for a hand to uncover what would settle a flick."""


def usual_for(game: Game) -> Parameters:
    """A game's parameters.

    In rugby, hands lawfully place figures in open play, and no figure place-kicks. An oval ball lurches by
    itself, and its reach depends on how it lies, so it more often only seems to brush a figure.
    """
    if game is Game.FOOTBALL:
        return Parameters()
    return Parameters(carry_chance=0.15, setting_out_factor=4.0, unaided_chance=0.01, felt_chance=0.15)
