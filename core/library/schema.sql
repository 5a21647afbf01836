-- Paths are BLOBs (os.fsencode), since a file's name need not be valid UTF-8.

CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    offline INTEGER NOT NULL DEFAULT 0,
    videos INTEGER NOT NULL DEFAULT 0,
    online_only INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE excluded (path BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused; new pixels get a new id.
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    companions TEXT NOT NULL DEFAULT '[]',  -- JSON [name, size, mtime_ns] of the RAW partner, sidecars, Live Photo video.
    digest BLOB,                            -- Of the whole file.
    offline INTEGER NOT NULL DEFAULT 0,
    missing_since INTEGER,
    problem TEXT,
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
    place TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX photos_by_path ON photos (path) WHERE missing_since IS NULL;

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
    term TEXT NOT NULL,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    weight REAL NOT NULL,
    PRIMARY KEY (term, photo)
) WITHOUT ROWID;
CREATE INDEX terms_by_photo ON terms (photo);

-- The user's own work. It names photos by digest, so that it outlives any re-index.
CREATE TABLE saved_searches (name TEXT PRIMARY KEY, query TEXT NOT NULL);

CREATE TABLE concept_marks (
    concept TEXT NOT NULL,
    digest BLOB NOT NULL,
    is_right INTEGER NOT NULL,
    embedding BLOB NOT NULL,
    PRIMARY KEY (concept, digest)
);

CREATE TABLE kept_pairs (first BLOB NOT NULL, second BLOB NOT NULL, PRIMARY KEY (first, second)) WITHOUT ROWID;
