"""A question that comes of two explanations of play, where the others come of one close measurement."""

from dataclasses import dataclass, replace

from referee.rules.calls import Docket, Reason
from referee.rules.rulings import Ruling, ask
from referee.table.pieces import Team


@dataclass(frozen=True, slots=True)
class Question:
    """Has a ruling that is about to be made put to the players, or else asks about one that was not made.

    It is never stored, since judging the same doubts again gives it again.
    """

    t: float
    docket: Docket | None
    """None if the best explanation draws no call."""
    reason: Reason | None
    """What is asked. With none, it is whether the best guess is right."""
    otherwise: Ruling
    """What follows from the other explanation."""
    yes_is_otherwise: bool

    def playing_on(self, team: Team) -> Ruling:
        """The question as a ruling of its own, which scores nothing unless the answer is yes."""
        asked = ask(self.otherwise, team)
        return replace(asked, call=asked.call and replace(asked.call, points=None))

    def put(self, ruling: Ruling) -> Ruling:
        """The ruling as this question, if it is the one meant. Otherwise it is left as it is."""
        call = ruling.call
        if call is None or call.docket != self.docket:
            return ruling
        asked = replace(call, sure=False, reason=self.reason, margin_mm=None, gap_mm=None)
        yes, no = (self.otherwise, ruling) if self.yes_is_otherwise else (ruling, self.otherwise)
        return replace(ruling, call=asked, if_yes=yes, if_no=no)
