"""Requests to the engine's threads. Locks, not sleeps, fix the order."""

import threading

import pytest

from core.errors import LookalikeError
from desktop_app.window.services.task_queue import TaskQueue


@pytest.fixture
def queue(qtbot):
    queue = TaskQueue("test")
    yield queue
    queue.close()


def test_the_newest_request_wins(qtbot, queue):
    began, go_on, worked, answered = threading.Event(), threading.Event(), [], []

    def ask(name):
        def work():
            began.set()
            go_on.wait()
            worked.append(name)
            return name

        queue.submit(
            work, lambda answer: answered.append((answer, threading.current_thread())), topic="search"
        )

    ask("running")
    began.wait()
    ask("queued")
    ask("newest")
    go_on.set()
    qtbot.waitUntil(lambda: not queue.busy)
    assert worked == ["running", "newest"]
    assert answered == [("newest", threading.main_thread())]


def test_closing_drops_waiting_requests_but_not_changes(queue):
    go_on, worked = threading.Event(), []
    queue.submit(go_on.wait)
    queue.submit(lambda: worked.append("asked"))
    queue.submit_change(lambda: worked.append("change"))
    queue.close()
    go_on.set()
    queue.join(timeout=0)
    assert worked == ["change"]


def test_a_refusal_is_shown_and_a_bug_is_raised(qtbot, queue):
    def fail(error):
        raise error

    with qtbot.waitSignal(queue.error_raised) as refusal:
        queue.submit(lambda: fail(LookalikeError("No such folder.")))
    with qtbot.captureExceptions() as raised:
        queue.submit(lambda: fail(KeyError("bug")))
        qtbot.waitUntil(lambda: not queue.busy)
    assert refusal.args == ["No such folder."]
    assert [kind for kind, _, _ in raised] == [KeyError]
