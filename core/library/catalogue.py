"""The SQLite file that holds the truth about a library: opening it, writing, replacing a damaged one."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from core.errors import LookalikeError
from core.library import backup
from core.photos.names import is_photo_name

FORMAT_VERSION = 2
CATALOGUE = "catalogue.sqlite"
SET_ASIDE = "damaged-catalogue.sqlite"
MOVED_TO = "moved-to"

_DAMAGE_SEEN = "damage-seen"
_CHECKED_AT_OPEN_BYTES = 16_000_000  # A file this small is checked whole; a larger one as it is read.
_WAIT_SECONDS = 30
_OLDEST_SQLITE = (3, 38)


class CatalogueDamaged(LookalikeError):
    """The catalogue has been replaced by one that holds the user's own data and no photos."""


class Catalogue:
    def __init__(self, folder: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise LookalikeError(
                f"Lookalike needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer, "
                f"and this Python has {sqlite3.sqlite_version}."
            )
        self.folder = self._origin = Path(os.path.abspath(folder.expanduser()))
        self._threads = threading.local()
        self._generation = 0
        self._open()

    @property
    def db(self) -> sqlite3.Connection:
        """This thread's connection."""
        mine = self._threads
        db = getattr(mine, "db", None)
        if db is None or (mine.generation != self._generation and not db.in_transaction):
            mine.generation = self._generation
            mine.db = db = _connect(self.folder / CATALOGUE)
        return db

    @property
    def library_id(self) -> str:
        return self.db.execute("SELECT library_id FROM state").fetchone()[0]

    def revision(self) -> int:
        """Changes when visible photos or their codes do, in any process."""
        self.refresh()
        with self.guarded():
            return self.db.execute("SELECT revision FROM state").fetchone()[0]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A short write. One that is opened within another is part of it; SQLite refuses one in a read."""
        if getattr(self._threads, "is_writing", False):
            yield self.db
            return
        with self.guarded(), self._begin() as db:
            self._threads.is_writing = True
            try:
                yield db
            finally:
                self._threads.is_writing = False
            try:
                backup.back_up_if_due(db, self.folder)
            except OSError as error:
                raise self._unusable(error) from error

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns SQLite's faults into messages, and replaces the catalogue if it proves damaged."""
        generation = self._generation
        try:
            yield
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                raise self._replace_damaged(generation) from error
            if _code(error) in _FAULTS:
                raise self._unusable(error) from error
            raise

    def shrink(self, wait_seconds: float = 0.2) -> None:
        """Gives free pages back to the disk, and empties the log unless a reader holds on to it."""
        with self.guarded(), closing(_connect(self.folder / CATALOGUE)) as db:
            while db.execute("PRAGMA freelist_count").fetchone()[0]:
                db.executescript("PRAGMA incremental_vacuum(4096)")
            db.execute(f"PRAGMA busy_timeout = {int(wait_seconds * 1000)}")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def refresh(self) -> None:
        """If the library has been moved or its catalogue replaced, every thread goes over to the new one."""
        if self._is_superseded() and not self.db.in_transaction:
            self._reopen()

    def close(self) -> None:
        """Closes this thread's connection. Those of other threads go with their threads."""
        if db := self._threads.__dict__.pop("db", None):
            db.close()

    def _begin(self) -> sqlite3.Connection:
        db = self.db
        db.execute("BEGIN IMMEDIATE")
        if self._is_superseded():  # Asked only now, since a move holds the catalogue until it is done.
            db.rollback()
            self._reopen()
            return self._begin()
        return db

    def _is_superseded(self) -> bool:
        try:
            return (self.folder / MOVED_TO).exists() or (self.folder / CATALOGUE).stat().st_ino != self._inode
        except OSError:
            return True

    def _reopen(self) -> None:
        self.close()
        self._open()
        self._generation += 1

    def _open(self) -> None:
        try:
            self.folder = _follow_moves(self._origin)
            if not self._is_usable():
                self._make_usable()
            self._inode = (self.folder / CATALOGUE).stat().st_ino
        except (OSError, sqlite3.DatabaseError) as error:
            raise self._unusable(error) from error

    def _make_usable(self) -> None:
        from filelock import FileLock  # Slow to import, and seldom needed here.

        if not (self.folder / CATALOGUE).exists() and not (self.folder / backup.BACKUP).exists():
            claim_folder(self.folder)
        with FileLock(self.folder / "create.lock", timeout=_WAIT_SECONDS, mode=0o600):
            if not self._is_usable():
                _create(self.folder)

    def _is_usable(self) -> bool:
        path = self.folder / CATALOGUE
        if not path.exists():
            return False
        try:
            with closing(_connect(path)) as db:
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT_VERSION:
                    raise LookalikeError(
                        f"The library in {self.folder} was made by a newer Lookalike (format {version}; "
                        f"this one reads format {FORMAT_VERSION}). Update Lookalike to open it."
                    )
                if version != FORMAT_VERSION or (self.folder / _DAMAGE_SEEN).exists():
                    return False
                db.execute("SELECT revision FROM state").fetchone()
                return path.stat().st_size > _CHECKED_AT_OPEN_BYTES or _is_sound(db)
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                return False
            raise

    def _replace_damaged(self, generation: int) -> CatalogueDamaged:
        if generation == self._generation:  # Else another thread has seen to it.
            if not self._is_superseded():
                # The mark outlives this process, in case Windows won't let go of the file before then.
                (self.folder / _DAMAGE_SEEN).touch(0o600)
            self._reopen()
        return CatalogueDamaged(
            f"The catalogue in {self.folder} was damaged and has been set aside. Your folders, concepts "
            "and saved searches are kept; the photos have to be indexed again."
        )

    def _unusable(self, error: Exception) -> LookalikeError:
        cause = getattr(error, "strerror", None) or _FAULTS.get(_code(error), error)
        return LookalikeError(f"The library in {self.folder} can't be used: {cause}.")


_FAULTS = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full, gone or failing",
    sqlite3.SQLITE_BUSY: "another program keeps it locked",
    sqlite3.SQLITE_READONLY: "it may not be written to",
    sqlite3.SQLITE_CANTOPEN: "its catalogue can't be opened",
}


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _is_sound(db: sqlite3.Connection) -> bool:
    return db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"


def _connect(path: Path) -> sqlite3.Connection:
    name = quote(os.fsencode(path), safe="")  # As a file:// address, a UNC path would be refused.
    db = sqlite3.connect(f"file:{name}?mode=rw", uri=True, isolation_level=None, timeout=_WAIT_SECONDS)
    try:
        db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
            "PRAGMA journal_size_limit = 8000000; PRAGMA temp_store = MEMORY"
        )
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def claim_folder(folder: Path) -> None:
    """Readies a folder for a new library. One that holds other things keeps its permissions."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = os.listdir(folder)
    if any(map(is_photo_name, names)):
        raise LookalikeError(
            f"{folder} holds photos, so the library can't be kept there. It needs a folder of its own."
        )
    if all(name.startswith(".") for name in names):
        with suppress(PermissionError):  # FAT has no owners.
            folder.chmod(0o700)


def _follow_moves(folder: Path) -> Path:
    while (folder / MOVED_TO).exists():
        folder = Path(os.fsdecode((folder / MOVED_TO).read_bytes()))
        if not any((folder / name).exists() for name in (CATALOGUE, backup.BACKUP, MOVED_TO)):
            raise LookalikeError(
                f"The library was moved to {folder}, and is not there. Is its disk plugged in?"
            )
    return folder


def _create(folder: Path) -> None:
    """Builds the new catalogue beside its place, so that a kill never leaves half of one."""
    path, draft = folder / CATALOGUE, folder / f"{CATALOGUE}.new"
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    files = sorted(Path(__file__).parent.glob("*.sql"), key=lambda file: (file.name != "schema.sql", file))
    schema = "".join(file.read_text(encoding="utf-8") for file in files)
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        db.executescript(
            "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF;"
            f"BEGIN; {schema} {backup.TRIGGERS} PRAGMA user_version = {FORMAT_VERSION};"
        )
        backup.restore(db, folder)
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    if path.exists():
        os.replace(path, folder / SET_ASIDE)
    for name in (f"{CATALOGUE}-wal", f"{CATALOGUE}-shm", _DAMAGE_SEEN):
        (folder / name).unlink(missing_ok=True)
    os.replace(draft, path)
