"""A dispute becomes a test: a call's clip, its table and the players' verdict, saved and scored."""

from referee.disputes.marking import Mark
from referee.disputes.saving import own_verdict, players_verdict, save_dispute, save_missed
from referee.disputes.schema import LONGEST_NOTE, NOTHING, Dispute, Finding, PlayersVerdict
from referee.disputes.scoring import Scored, Unusable, bundles_in, score

__all__ = [
    "LONGEST_NOTE",
    "NOTHING",
    "Dispute",
    "Finding",
    "Mark",
    "PlayersVerdict",
    "Scored",
    "Unusable",
    "bundles_in",
    "own_verdict",
    "players_verdict",
    "save_dispute",
    "save_missed",
    "score",
]
