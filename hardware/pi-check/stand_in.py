"""Stands in for whichever of Raspberry Pi's modules it is named as."""

import sys
from unittest.mock import MagicMock

sys.modules[__name__] = MagicMock()
