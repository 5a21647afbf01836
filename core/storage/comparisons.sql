-- What comparing two files' pictures gave, by their digests, the lower first. It can all be worked out again.
CREATE TABLE comparisons (
    first BLOB NOT NULL,
    second BLOB NOT NULL,
    version INTEGER NOT NULL,
    verdict TEXT NOT NULL,  -- JSON.
    PRIMARY KEY (first, second)
) WITHOUT ROWID;
