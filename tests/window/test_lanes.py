"""Requests to the engine's threads. Locks, not sleeps, fix the order."""

import threading

import pytest

from core.errors import LookalikeError
from desktop_app.window.shell.lanes import Lane


@pytest.fixture
def lane(qtbot):
    lane = Lane("test")
    yield lane
    lane.close()


def test_the_newest_request_wins(qtbot, lane):
    began, go_on, worked, answered = threading.Event(), threading.Event(), [], []

    def ask(name):
        def work():
            began.set()
            go_on.wait()
            worked.append(name)
            return name

        lane.ask(work, lambda answer: answered.append((answer, threading.current_thread())), topic="search")

    ask("running")
    began.wait()
    ask("queued")
    ask("newest")
    go_on.set()
    qtbot.waitUntil(lambda: not lane.busy)
    assert worked == ["running", "newest"]
    assert answered == [("newest", threading.main_thread())]


def test_closing_drops_what_was_asked_but_not_what_was_committed(lane):
    go_on, worked = threading.Event(), []
    lane.ask(go_on.wait)
    lane.ask(lambda: worked.append("asked"))
    lane.commit(lambda: worked.append("committed"))
    lane.close()
    go_on.set()
    lane.join(patience=0)
    assert worked == ["committed"]


def test_a_refusal_is_shown_and_a_bug_is_raised(qtbot, lane):
    def fail(error):
        raise error

    with qtbot.waitSignal(lane.refused) as refusal:
        lane.ask(lambda: fail(LookalikeError("No such folder.")))
    with qtbot.captureExceptions() as raised:
        lane.ask(lambda: fail(KeyError("bug")))
        qtbot.waitUntil(lambda: not lane.busy)
    assert refusal.args == ["No such folder."]
    assert [kind for kind, _, _ in raised] == [KeyError]
