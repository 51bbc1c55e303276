"""The players' controls: four buttons each, or a keyboard.

`buttons` and `keyboard` give each `Press` (`presses`), and `meanings` turns it into an input to the rules.
"""

from referee.hardware.controls.buttons import Buttons
from referee.hardware.controls.keyboard import KEYS, Keyboard, UsbKeyboard
from referee.hardware.controls.meanings import Command, meaning
from referee.hardware.controls.presses import Button, Press
