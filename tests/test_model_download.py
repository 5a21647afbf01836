"""Downloading and storing the model, against a hub on this machine that has small files."""

import hashlib
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from filelock import FileLock

from core import progress
from core.engine import Engine
from core.errors import Cancelled, LookalikeError
from core.models import download as model_download
from core.models import store
from core.models.declaration import Model, SourceFile
from core.models.download import download
from core.models.registry import SIGLIP
from core.models.siglip.encoders import TextTower
from core.models.siglip.file_names import (
    PREPARED_FILES,
    PREPARED_VERSION,
    RECIPES,
    TOKEN_TABLE,
    TOKENIZER,
    WEIGHTS,
    graph_file,
)
from core.models.store import ModelStore, ModelUnavailable
from core.progress import Control, Stage

CONTENT = {"words.json": random.Random(1).randbytes(3_000), "weights": random.Random(2).randbytes(600_000)}
FILES = [SourceFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in CONTENT.items()]
TOY = Model("toy", "toy-1", "makers/toy", "abc123", tuple(FILES))


class HubHandler(BaseHTTPRequestHandler):
    """Redirects to a storage path, as the real hub does."""

    def do_GET(self):
        hub = self.server
        folder, name = self.path.rsplit("/", 1)
        if folder == f"/{TOY.repository}/resolve/{TOY.revision}":
            self.send_response(302)
            self.send_header("Location", f"/storage/{name}")
            self.end_headers()
            return
        if hub.refusals:
            status, headers = hub.refusals.pop(0)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            return
        if folder != "/storage" or name not in hub.content:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[len("bytes=") : -1]) if hub.knows_ranges else 0
        hub.requests.append((name, start))
        body = hub.content[name][start:]
        self.send_response(206 if start else 200)
        if hub.tells_length:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: hub.breaks_after])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.content, server.requests, server.refusals = dict(CONTENT), [], []
        server.knows_ranges, server.tells_length, server.breaks_after = True, True, None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setattr(model_download, "RETRY_SECONDS", (0, 0))
        monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def run(folder, on_progress=lambda _: None, control=None):
    """Whatever was fetched twice or thrown away, the progress ends at the total and never passes it."""
    done = []
    download(TOY, folder, lambda now: (done.append(now.done), on_progress(now)), control or Control())
    assert min(done) >= 0 and max(done) == done[-1] == 603_000


def content_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def leave_part(folder, data):
    (folder / "words.json").write_bytes(CONTENT["words.json"])
    (folder / "weights").write_bytes(data)


def test_files_arrive_with_progress_and_are_not_asked_for_twice(hub, tmp_path):
    reports = []
    run(tmp_path, reports.append)
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT
    assert hub.requests == [("words.json", 0), ("weights", 0)]
    done = [report.done for report in reports]
    assert done == sorted(done) and (done[0], done[-1]) == (0, 603_000) and len(set(done)) > 3
    assert {(report.stage, report.total) for report in reports} == {(Stage.DOWNLOAD, 603_000)}
    assert reports[-1].rate > 0


@pytest.mark.parametrize("tells_length", [True, False])
def test_a_connection_that_keeps_breaking_loses_no_byte(hub, tmp_path, tells_length):
    hub.breaks_after, hub.tells_length = 100_000, tells_length
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT
    assert hub.requests[1:] == [("weights", start) for start in range(0, 600_000, 100_000)]


def test_tries_that_get_no_further_end(hub, tmp_path):
    hub.breaks_after, hub.knows_ranges = 100_000, False
    with pytest.raises(ModelUnavailable, match="Check the connection"):
        run(tmp_path)
    assert len(hub.requests) == 4


def test_a_killed_download_is_resumed_by_the_next_process(hub, tmp_path):
    script = f"""
import os, pathlib
from core import progress
from core.models import download
from core.models.declaration import Model, SourceFile
from core.progress import Control
progress.REPORT_SECONDS = 0
die = lambda report: report.done > 200_000 and os._exit(9)
download.download({TOY!r}, pathlib.Path({str(tmp_path)!r}), die, Control())
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT
    assert len(hub.requests) == 3 and 197_000 < hub.requests[-1][1] < 600_000


def test_a_server_without_ranges_starts_the_file_anew(hub, tmp_path):
    hub.knows_ranges = False
    leave_part(tmp_path, CONTENT["weights"][:1000])
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT
    assert hub.requests == [("weights", 0)]


@pytest.mark.parametrize("size", [1000, 600_000, 700_000])
def test_damage_left_by_an_earlier_run_is_replaced(hub, tmp_path, size):
    leave_part(tmp_path, bytes(size))
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT


@pytest.mark.parametrize("size", [600_000, 700_000])
def test_wrong_bytes_are_refused_and_thrown_away(hub, tmp_path, size):
    hub.content["weights"], hub.tells_length = bytes(size), False
    with pytest.raises(ModelUnavailable, match="weights arrived with the wrong checksum"):
        run(tmp_path)
    assert list(content_of(tmp_path)) == ["words.json"]


def test_a_sign_in_page_does_not_cost_what_has_arrived(hub, tmp_path):
    hub.content["weights"], hub.knows_ranges = b"<html>Sign in to the hotel's network", False
    leave_part(tmp_path, CONTENT["weights"][:1000])
    with pytest.raises(ModelUnavailable, match="something other than weights"):
        run(tmp_path)
    assert content_of(tmp_path)["weights"] == CONTENT["weights"][:1000]


def test_a_pause_holds_the_download_and_a_cancel_keeps_its_bytes(hub, tmp_path):
    control, paused = Control(), threading.Event()

    def pause_midway(report):
        if report.done > 100_000:
            control.pause()
            paused.set()

    with ThreadPoolExecutor() as pool:
        job = pool.submit(run, tmp_path, pause_midway, control)
        assert paused.wait(30)
        held_at = (tmp_path / "weights").stat().st_size
        with pytest.raises(TimeoutError):
            job.result(0.1)
        control.cancel()
        with pytest.raises(Cancelled):
            job.result()
    run(tmp_path)
    assert hub.requests[-1] == ("weights", held_at)
    assert content_of(tmp_path) == CONTENT


def test_too_little_space_is_found_before_any_request(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_800_000_000))
    with pytest.raises(ModelUnavailable, match=r"needs 2\.\d GB of free space .* has 1\.8 GB"):
        ModelStore(tmp_path).fetch()
    assert hub.requests == []


def test_a_hub_without_the_model_is_named(hub, tmp_path):
    with pytest.raises(ModelUnavailable, match=r"127\.0\.0\.1.* answered 404"):
        ModelStore(tmp_path).fetch()


def test_without_a_connection_there_is_one_try_and_a_clear_message(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(model_download.time, "sleep", lambda _: pytest.fail("waited to try again"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ModelUnavailable, match=r"can't be downloaded from http://127\.0\.0\.1"):
            ModelStore(tmp_path).fetch()


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"RateLimit": '"resolvers";r=0;t=55'}, 55),
        (503, {"Retry-After": "7"}, 7),
        (503, {"Retry-After": "86400"}, 300),
        (500, {}, 0),
    ],
)
def test_a_busy_hub_is_waited_for(hub, tmp_path, monkeypatch, status, headers, seconds):
    naps = []
    monkeypatch.setattr(model_download.time, "sleep", naps.append)
    hub.refusals = [(status, headers)]
    run(tmp_path)
    assert content_of(tmp_path) == CONTENT and sum(naps) == pytest.approx(seconds)


def test_a_wait_can_be_cancelled(hub, tmp_path, monkeypatch):
    control, naps = Control(), []
    monkeypatch.setattr(model_download.time, "sleep", lambda nap: (naps.append(nap), control.cancel()))
    hub.refusals = [(429, {"Retry-After": "60"})]
    with pytest.raises(Cancelled):
        run(tmp_path, control=control)
    assert sum(naps) < 1


def test_a_refusal_in_the_middle_is_not_tried_again(hub, tmp_path):
    def refuse_once(report):
        if report.done == len(CONTENT["words.json"]):
            hub.refusals = [(403, {})]

    with pytest.raises(ModelUnavailable, match="answered 403"):
        run(tmp_path, refuse_once)


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_offline_mode_or_a_bad_setting_asks_for_nothing(hub, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "true")
    with pytest.raises(ModelUnavailable, match=variable):
        run(tmp_path)
    assert hub.requests == []


def test_a_model_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "models").touch()
    with pytest.raises(ModelUnavailable, match=r"can't be set up in .*models"):
        ModelStore(tmp_path / "models").fetch()


@pytest.fixture
def other_store(tmp_path):
    """Copying looks at names alone, so a few bytes serve for each prepared file."""
    store = ModelStore(tmp_path / "other")
    store.prepared.mkdir(parents=True)
    for name in PREPARED_FILES:
        (store.prepared / name).write_text(name)
    return store


@pytest.mark.parametrize("chosen", ["", PREPARED_VERSION])
def test_prepared_files_are_adopted_and_mend_an_incomplete_folder(tmp_path, other_store, chosen):
    store = ModelStore(tmp_path / "mine")
    shutil.copytree(other_store.prepared, store.prepared, ignore=lambda *_: PREPARED_FILES[-1:])
    assert not store.ready
    store.adopt(other_store.folder / chosen)
    assert store.ready and content_of(store.prepared) == content_of(other_store.prepared)
    assert os.listdir(other_store.folder) == [PREPARED_VERSION]


def test_a_new_model_leaves_other_folders_alone(tmp_path, other_store):
    store = ModelStore(tmp_path / "mine")
    others = {"siglip2-base-0", "siglip2-base-999", "siglip2-base-patch16-224", "holiday"}
    for name in others:
        shutil.copytree(other_store.prepared, store.folder / name)
    store.adopt(other_store.folder)
    assert {path.name for path in store.folder.iterdir() if path.is_dir()} == {*others, PREPARED_VERSION}


def test_a_bundle_uses_its_own_model_and_never_writes_to_it(tmp_path, other_store, monkeypatch):
    monkeypatch.setattr(store, "BUILT_IN", other_store.folder)
    with Engine(tmp_path / "library") as engine:
        assert engine.model.ready
        (other_store.prepared / PREPARED_FILES[0]).unlink()
        with pytest.raises(ModelUnavailable, match="Install Lookalike again"):
            engine.model.fetch()
    assert os.listdir(other_store.folder) == [PREPARED_VERSION]


def test_a_cancelled_adoption_leaves_no_half_model(tmp_path, other_store):
    store, control = ModelStore(tmp_path / "mine"), Control()
    with pytest.raises(Cancelled):
        store.adopt(other_store.folder, lambda report: report.done == 3 and control.cancel(), control)
    assert [path for path in store.folder.iterdir() if path.is_dir()] == []


def test_a_second_fetch_waits_for_the_first_and_uses_its_work(tmp_path, other_store):
    store, waiting = ModelStore(tmp_path), threading.Event()
    with ThreadPoolExecutor() as pool, FileLock(tmp_path / "lookalike.lock"):
        job = pool.submit(store.fetch, lambda _: waiting.set())
        assert waiting.wait(30)
        other_store.prepared.rename(store.prepared)
    job.result()  # A download of its own would have failed: the tests run offline.
    assert store.ready


def test_files_of_another_model_are_refused_and_left_alone(tmp_path):
    (tmp_path / "tokenizer.model").write_text("{}")
    with pytest.raises(LookalikeError, match=r"tokenizer\.model is damaged or of another model"):
        ModelStore(tmp_path / "mine").adopt(tmp_path)
    with pytest.raises(ModelUnavailable):
        ModelStore(tmp_path).fetch()
    assert (tmp_path / "tokenizer.model").read_text() == "{}"


def test_a_read_only_copy_of_the_repository_is_prepared_elsewhere(tmp_path, monkeypatch):
    for file in SIGLIP.sources:
        (tmp_path / file.name).touch()
    assert ModelStore(tmp_path).prepared.parent == tmp_path
    monkeypatch.setattr(os, "access", lambda *_: False)  # File modes don't hold root back.
    assert not ModelStore(tmp_path).prepared.is_relative_to(tmp_path)


def test_the_real_model_is_ready_and_its_download_is_gone(hub, models):
    store = ModelStore(models)
    store.fetch()  # This hub lacks the model, so any request would fail.
    assert {path.name for path in store.prepared.iterdir() if path.stat().st_size} == set(PREPARED_FILES)
    assert not [path for path in (models / "lookalike-download").rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", [WEIGHTS, TOKEN_TABLE, TOKENIZER, graph_file("text", RECIPES[0])])
def test_a_damaged_model_is_named_with_its_remedy(tmp_path, models, name):
    prepared = ModelStore(models).prepared
    for file in set(PREPARED_FILES) - {name}:
        shutil.copyfile(prepared / file, tmp_path / file)
    with (prepared / name).open("rb") as whole:
        (tmp_path / name).write_bytes(whole.read(1000))
    with pytest.raises(LookalikeError, match=r"can't be loaded .* Delete that folder"):
        TextTower(tmp_path, recipe=RECIPES[0])
    shutil.rmtree(tmp_path)  # pytest would keep these 400 MB.
