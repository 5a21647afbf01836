-- Paths are BLOBs (os.fsencode), since a file's name need not be valid UTF-8.

CREATE TABLE state (
    library_id TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
    revision INTEGER NOT NULL DEFAULT 0,
    backup_due INTEGER NOT NULL DEFAULT 0,
    backup_token TEXT,                         -- Names the backup that this catalogue wrote last.
    quick_seconds REAL NOT NULL DEFAULT 0.16,  -- That one worker takes for a photo; a guess until measured here.
    detail_seconds REAL NOT NULL DEFAULT 0.25
);

-- What happened each time the catalogue was found damaged or missing, until the user lets it go.
CREATE TABLE recoveries (file TEXT NOT NULL, report TEXT NOT NULL);

CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    offline INTEGER NOT NULL DEFAULT 0,
    videos INTEGER NOT NULL DEFAULT 0,
    online_only INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE excluded (path BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE directories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    path BLOB NOT NULL UNIQUE,
    fingerprint BLOB,                    -- Of its last listing, for as long as its photos' rows agree with that.
    is_mount INTEGER NOT NULL DEFAULT 0, -- It has been seen to lead to another disk.
    disk TEXT,                           -- Of a library folder or a mount: which it was at the last scan.
    problem TEXT
);

-- Which disk the photos of an outage left with.
CREATE TABLE outages (outage INTEGER PRIMARY KEY, disk TEXT);

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused; new pixels get a new id.
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    directory INTEGER,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    ctime_ns INTEGER NOT NULL DEFAULT 0,    -- The file's when the digest was taken.
    companions TEXT NOT NULL DEFAULT '[]',  -- The candidates that were found to belong: RAW partner, sidecars, video.
    companion_problem TEXT,                 -- One of them could not be read. The photo is indexed all the same.
    digest BLOB,                            -- Of the whole file.
    offline INTEGER NOT NULL DEFAULT 0,
    outage INTEGER NOT NULL DEFAULT 0,      -- Shared by the photos that left with one disk: when, in ns.
    online_only INTEGER NOT NULL DEFAULT 0,
    missing_since INTEGER,
    problem TEXT,
    retry INTEGER NOT NULL DEFAULT 0,       -- The problem may pass.
    kills INTEGER NOT NULL DEFAULT 0,       -- Workers that the system ended while they read it.
    stale_metadata INTEGER NOT NULL DEFAULT 0,
    width INTEGER,                          -- Upright. NULL until the photo has been read.
    height INTEGER,
    format TEXT,                            -- By content: jpeg, png, heic, raw...
    taken TEXT,                             -- Wall clock, YYYY-MM-DDTHH:MM:SS.
    camera TEXT NOT NULL DEFAULT '',
    from_camera INTEGER NOT NULL DEFAULT 0, -- As the camera wrote it, by its metadata.
    title TEXT NOT NULL DEFAULT '',
    caption TEXT NOT NULL DEFAULT '',
    keywords TEXT NOT NULL DEFAULT '[]',    -- JSON.
    rating INTEGER,
    latitude REAL,
    longitude REAL,
    place TEXT NOT NULL DEFAULT '',
    quick_version TEXT NOT NULL DEFAULT '', -- Of its codes; triggers keep these two.
    detail_version TEXT NOT NULL DEFAULT '',
    was_read INTEGER AS (width IS NOT NULL),
    has_problem INTEGER AS (problem IS NOT NULL),
    candidates TEXT NOT NULL DEFAULT '[]',  -- JSON [name, size, mtime_ns, ctime_ns] of the other files of its name.
    rejected TEXT NOT NULL DEFAULT '[]'     -- The RAW files and videos among them that were found not to belong.
);
CREATE UNIQUE INDEX photos_by_path ON photos (path) WHERE missing_since IS NULL;
CREATE INDEX photos_by_directory ON photos (directory);
CREATE INDEX photos_by_content ON photos (size, digest) WHERE width IS NOT NULL;
CREATE INDEX photos_with_problems ON photos (id) WHERE problem IS NOT NULL;
CREATE INDEX photos_with_companion_problems ON photos (id) WHERE companion_problem IS NOT NULL;
CREATE INDEX photos_missing ON photos (missing_since) WHERE missing_since IS NOT NULL;
-- Work is found without a scan. These hold nothing once it is done.
CREATE INDEX photos_to_read ON photos (id) WHERE (stale_metadata OR quick_version = '') AND NOT offline;
CREATE INDEX photos_to_detail ON photos (id) WHERE detail_version = '' AND NOT offline;

CREATE VIEW visible AS SELECT * FROM photos WHERE missing_since IS NULL AND width IS NOT NULL;

CREATE TABLE thumbnails (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);

-- Rows of codes are never updated: a redone photo gets a new serial. So an index file that covers a range of
-- serials stays true, and those of its rows that are no longer here are simply passed over.
CREATE TABLE quick_codes (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE,
    version TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX quick_codes_by_version ON quick_codes (version, photo);

CREATE TABLE detail_codes (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE,
    version TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX detail_codes_by_version ON detail_codes (version, photo);

CREATE TABLE terms (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    weights TEXT NOT NULL  -- JSON {term: weight}. Rows are never updated.
);

-- The user's own work. It names photos by digest, so that it outlives any re-index.
CREATE TABLE saved_searches (name TEXT PRIMARY KEY, query TEXT NOT NULL);

CREATE TABLE concept_marks (
    concept TEXT NOT NULL,
    digest BLOB NOT NULL,
    size INTEGER NOT NULL,
    is_right INTEGER NOT NULL,
    embedding BLOB NOT NULL,
    model TEXT NOT NULL DEFAULT 'siglip2-base-1',  -- That made the embedding. Format 2 knew only this one.
    PRIMARY KEY (concept, digest)
);

CREATE TABLE concept_classifiers (
    concept TEXT PRIMARY KEY,
    weights BLOB NOT NULL,
    model TEXT NOT NULL DEFAULT 'siglip2-base-1'
);

CREATE TABLE kept_pairs (first BLOB NOT NULL, second BLOB NOT NULL, PRIMARY KEY (first, second)) WITHOUT ROWID;

CREATE TRIGGER photo_added AFTER INSERT ON photos WHEN new.width IS NOT NULL
BEGIN UPDATE state SET revision = revision + 1; END;
CREATE TRIGGER photo_changed AFTER UPDATE ON photos WHEN new.width IS NOT NULL
BEGIN UPDATE state SET revision = revision + 1; END;
CREATE TRIGGER photo_deleted AFTER DELETE ON photos WHEN old.width IS NOT NULL
BEGIN UPDATE state SET revision = revision + 1; END;

-- A file that comes back, from the trash say, makes the listing what it was; it must be looked at all the same.
CREATE TRIGGER photo_left AFTER UPDATE OF missing_since, offline ON photos
WHEN new.missing_since IS NOT NULL OR new.offline
BEGIN UPDATE directories SET fingerprint = NULL WHERE id = new.directory AND fingerprint IS NOT NULL; END;

CREATE TABLE migrations (name TEXT PRIMARY KEY, applied TEXT NOT NULL DEFAULT (datetime()));
