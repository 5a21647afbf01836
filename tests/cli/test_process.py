"""What only a process of its own can show."""

import json
import os
import signal
import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, pipes and terminals")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"sqlite3", "numpy", "PIL", "PySide6"}),
        ("status", {"numpy", "PIL", "faiss", "cv2", "onnxruntime", "PySide6"}),
        ("search", {"PySide6", "sklearn", "scipy"}),
    ],
)
def test_a_command_imports_no_more_than_it_needs(start, command, unwanted):
    process = start(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    imported = {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}
    assert process.returncode == 0
    assert imported & {"typer", *unwanted} == {"typer"}


def test_a_batch_on_standard_input_is_answered_line_by_line(with_photos, start, photo_of):
    process = start("search", "--batch", "-", text=True)
    for subject in ("coffee", "motorcycle"):
        print(json.dumps({"text": subject}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["results"][0]["path"] == str(photo_of[subject])
    assert (process.communicate(), process.returncode) == (("", ""), 0)


@posix_only
def test_a_closed_pipe_ends_it_quietly(start):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("status", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@posix_only
def test_ctrl_c_ends_indexing_quietly_and_the_next_run_finishes(lookalike, with_model, start, photos):
    def heed_ctrl_c():  # A shell's background job, such as a CI run, hands down that it is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = "index", photos, "--quick", "--workers", "1"
    process = start(*arguments, text=True, start_new_session=True, preexec_fn=heed_ctrl_c)
    assert any("Reading photos" in line for line in process.stderr)
    os.killpg(process.pid, signal.SIGINT)  # As a terminal does: the workers get it too.
    assert (process.communicate(), process.returncode) == (("", ""), 130)
    assert lookalike("index", "--quick", "--workers", 1, "--json").json["photos"] == 12


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")
@pytest.mark.parametrize("arguments", [[], ["."], ["--library", "here", "."]])
def test_without_a_command_it_goes_to_open_the_window(lookalike, monkeypatch, arguments):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    outcome = lookalike(*arguments)
    assert outcome.status == 1
    assert "no screen to open the window on" in outcome.err


def test_indexing_with_nothing_to_do_loads_no_heavy_library(with_photos, lookalike, start):
    lookalike("index")
    process = start("index", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    imported = {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}
    assert process.returncode == 0
    assert imported & {"core.indexing.run", "numpy", "PIL", "faiss"} == {"core.indexing.run"}
