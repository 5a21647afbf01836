"""What each part of the window is given."""

from dataclasses import dataclass

from core import Engine
from desktop_app.window.services.preferences import Preferences
from desktop_app.window.services.task_queue import TaskQueues
from desktop_app.window.widgets.messages import Messages


@dataclass(frozen=True)
class Services:
    engine: Engine  # To be called on a lane only.
    queues: TaskQueues
    messages: Messages
    preferences: Preferences
