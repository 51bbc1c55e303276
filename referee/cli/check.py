"""`referee check`."""

from pathlib import Path

from referee.calibration.card import measure_card
from referee.calibration.framing import framed
from referee.cli.terminal import say
from referee.table import TWO_INCHES_MM
from referee.table.file import load_table
from referee.video.footage import Footage

GOOD_MM = 0.5
"""One per cent of two inches, and about as well as a piece's own position is known."""


def run_check(picture: Path, table: Path) -> None:
    frame = Footage([picture]).opening()[-1]
    framing = framed(load_table(table), frame.size_px, [frame])
    reading = measure_card(framing.righted(frame).rgb(), framing.table)
    for card in reading.cards:
        spans = ", ".join(f"{span:.1f}" for span in card.spans_mm)
        say(f"The card at x = {round(card.at.x)}, y = {round(card.at.y)} measures {spans} mm.")
    say((f"Two inches is {TWO_INCHES_MM} mm, so the worst error is {reading.error_mm:+.2f} mm.", "bold"))
    if abs(reading.error_mm) <= GOOD_MM:
        say("The calibration is good.")
    else:
        say(
            f"That is more than {GOOD_MM} mm. Check with a ruler that the card was printed at full size. ",
            "If it was, measure the pitch again and calibrate afresh.",
        )
