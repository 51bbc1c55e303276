"""A match's reel: a small film of all of it, and a close-up and a slow clip of each call.

`maker` films a match as it is judged, keeping what `film` chooses. `completing` then cuts the `clips`.
"""

from referee.output.media.completing import complete_reel, reel_from
from referee.output.media.maker import ReelMaker, making_reel
