"""A call's close-up, as a file."""

import io
from pathlib import Path

from referee.files import write_whole
from referee.review.pictures.close_up import draw_for_report
from referee.review.pictures.exhibit import Exhibit
from referee.review.reel.reel import Key
from referee.rules import Call
from referee.table.table import Table

QUALITY = 78
"""JPEG quality. About 25 kB a picture, so that a whole match's fit in one page that can be sent."""


def save_close_up(folder: Path, call: Call, exhibit: Exhibit, table: Table) -> str:
    file, jpeg = Key.of(call).file(".jpg"), io.BytesIO()
    draw_for_report(call, exhibit, table).save(jpeg, "JPEG", quality=QUALITY, optimize=True)
    write_whole(folder / file, jpeg.getvalue())
    return file
