-- Digests of the RAW files and videos beside duplicates, so that each is read once. Any row may be deleted.
CREATE TABLE companion_digests (
    state BLOB PRIMARY KEY,  -- A hash of the file's path, size, mtime and ctime.
    digest BLOB NOT NULL
) WITHOUT ROWID;
