"""Four buttons for each player, or a keyboard, and what a press means."""

from referee.hardware.controls.buttons import Buttons
from referee.hardware.controls.keyboard import KEYS, Keyboard, UsbKeyboard
from referee.hardware.controls.meanings import Command, meaning
from referee.hardware.controls.presses import Button, Press

__all__ = ["KEYS", "Button", "Buttons", "Command", "Keyboard", "Press", "UsbKeyboard", "meaning"]
