"""What every feature of the window uses: the engine, task queues, messages and preferences."""

from dataclasses import dataclass

from core import Engine
from desktop_app.window.services.preferences import Preferences
from desktop_app.window.services.task_queue import TaskQueues
from desktop_app.window.widgets.messages import Messages


@dataclass(frozen=True)
class Services:
    engine: Engine  # Its calls block, so make them on a task queue.
    queues: TaskQueues
    messages: Messages
    preferences: Preferences
