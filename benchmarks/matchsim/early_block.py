"""A block played while the ball still rolls.

The attacking flick is first played alone and ruled on. It is then played over with the block in it, which is
kept only if it disturbs nothing, so the ruling stands and misses are as common as ever.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from benchmarks.matchsim import oracle
from benchmarks.matchsim.bots import Bots
from benchmarks.matchsim.finger import Plan
from benchmarks.matchsim.flick import NUDGE, UnfairError, require
from benchmarks.matchsim.oracle import Flick, Turn
from benchmarks.matchsim.pitch import BALL
from benchmarks.matchsim.vectors import heading
from benchmarks.matchsim.world import Saved, World

REACTION = 0.2, 0.45
"""The least and most seconds from the touch to the block, for a finger that is already in place."""
TRIES = 8


class Stroke(NamedTuple):
    """All that is needed to play a flick, or to play it over."""

    before: Saved
    plan: Plan
    spin: np.ndarray

    def strike(self, world: World) -> None:
        world.flick(self.plan.figure, heading(self.plan.angle) * self.plan.speed, self.spin, self.plan.bend)


def block_early(
    world: World, bots: Bots, turn: Turn, able: list[int], stroke: Stroke, attack: Flick
) -> tuple[Plan, Flick] | None:
    """The block, if one could be fitted into `attack`, which has just ended. If not, nothing has changed."""
    t = attack.met(BALL)[0][0] + bots.rng.uniform(*REACTION)
    able = [i for i in able if attack.moved(i) < NUDGE]
    if stroke.plan.kind not in ("nudge", "pass") or t > attack.rest(BALL) or not able:
        return None
    after, path = world.save(), attack.path.copy()
    for _ in range(TRIES):
        # He judges where the ball will stop.
        if plan := bots.move(path[-1, :, :2].astype(float), turn, able, "block"):
            world.restore(stroke.before)
            stroke.strike(world)
            world.run(t - world.t)
            with suppress(UnfairError):
                return plan, _clean_block(
                    world, Stroke(world.save(), plan, bots.spin(plan)), attack, path[-1], turn
                )
    world.restore(after)
    world.record[stroke.before.tick : after.tick + 1] = path
    return None


def _clean_block(world: World, stroke: Stroke, attack: Flick, outcome: np.ndarray, turn: Turn) -> Flick:
    """`outcome` is where the attacking flick left every piece when it was played alone."""
    figure, t = stroke.plan.figure, world.t
    stroke.strike(world)
    contacts = world.run(5, until_rest=True)
    block = Flick(attack.pitch, figure, t, world.record[stroke.before.tick : world.tick + 1], [])
    require(all(c.other(figure) is None for c in contacts), "early block hits something")
    require(world.play.toppling or not world.fallen(), "toppled")
    require(np.linalg.norm(world.at[BALL] - outcome[BALL, :2]) < NUDGE, "the ball went elsewhere")
    oracle.block(block, turn)
    return block
