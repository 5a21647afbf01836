"""What each part of the window is given."""

from dataclasses import dataclass

from core.engine import Engine
from desktop_app.window.shell.lanes import Lanes
from desktop_app.window.shell.messages import Messages
from desktop_app.window.shell.preferences import Preferences


@dataclass(frozen=True)
class Services:
    engine: Engine  # To be called on a lane only.
    lanes: Lanes
    messages: Messages
    preferences: Preferences
