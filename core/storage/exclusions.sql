-- How an excluded folder is recognised after it has been renamed or moved. No name can be read from a row.
CREATE TABLE excluded_identities (
    path BLOB NOT NULL,
    identity TEXT NOT NULL,  -- Its inode and time of creation; empty where the system doesn't give both.
    depth INTEGER NOT NULL,  -- How far below it the sampled files lie.
    sample TEXT NOT NULL,    -- JSON: hashes of some of its files' names, sizes and times.
    PRIMARY KEY (path, identity)
) WITHOUT ROWID;

-- At most one row: a hash of the state in which the excluded folders were last searched for missing photos.
CREATE TABLE excluded_searched (state TEXT NOT NULL);
