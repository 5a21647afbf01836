-- What comparing two files' pictures gave, by their digests, the lower first. It can all be worked out again.
CREATE TABLE comparisons (
    first BLOB NOT NULL,
    second BLOB NOT NULL,
    version INTEGER NOT NULL,
    verdict TEXT NOT NULL,  -- JSON.
    PRIMARY KEY (first, second)
) WITHOUT ROWID;

-- Digests of the RAW files and videos beside duplicates, so that each is read once. Any row may be deleted.
CREATE TABLE companion_digests (
    state BLOB PRIMARY KEY,  -- A hash of the file's path, size, mtime and ctime.
    digest BLOB NOT NULL
) WITHOUT ROWID;

-- The copies that Copy to Folder has made. They are the user's own work, and no duplicates to clear away.
CREATE TABLE gathered_copies (
    digest BLOB NOT NULL,
    path BLOB NOT NULL,
    inode TEXT NOT NULL,        -- In decimal, since it may not fit in 63 bits.
    ctime_ns INTEGER NOT NULL,  -- The copy's, when it was made.
    source BLOB NOT NULL,       -- A hash of the source's name and its folder's name.
    PRIMARY KEY (digest, path)
) WITHOUT ROWID;
