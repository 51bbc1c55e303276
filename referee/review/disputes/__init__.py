"""A dispute becomes a test: a call's clip, its table and the players' verdict, saved and scored."""

from referee.review.disputes.marking import Mark
from referee.review.disputes.saving import own_verdict, players_verdict, save_dispute, save_missed
from referee.review.disputes.schema import LONGEST_NOTE, NOTHING, Dispute, Finding, Verdict
from referee.review.disputes.scoring import Scored, Unusable, bundles_in, score

__all__ = [
    "LONGEST_NOTE",
    "NOTHING",
    "Dispute",
    "Finding",
    "Mark",
    "Scored",
    "Unusable",
    "Verdict",
    "bundles_in",
    "own_verdict",
    "players_verdict",
    "save_dispute",
    "save_missed",
    "score",
]
