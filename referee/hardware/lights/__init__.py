"""Plain LEDs and a WS2812 strip that show how the match stands.

`patterns` says what is lit. `Lights`, in `display`, writes that to the `leds` and the `strip`.
"""

from referee.hardware.lights.display import Lights
from referee.hardware.lights.patterns import FEWEST_LEDS, TEST_S
from referee.hardware.lights.strip import MOST_LEDS
