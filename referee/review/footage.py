"""A table file, as it applies to a recording."""

from dataclasses import replace

from referee.table.table import Table
from referee.video.footage import Footage


def fitted(table: Table, footage: Footage) -> Table:
    """The table with a camera that gives pictures of the footage's size."""
    camera = table.camera
    if footage.size_px == camera.size_px:
        return table
    return replace(table, camera=camera.resized(footage.size_px, footage.size_px[0] / camera.size_px[0]))
