-- The copies that Copy to Folder has made. They are the user's own work, and no duplicates to clear away.
CREATE TABLE gathered_copies (
    digest BLOB NOT NULL,
    path BLOB NOT NULL,
    inode TEXT NOT NULL,        -- In decimal, since it may not fit in 63 bits.
    ctime_ns INTEGER NOT NULL,  -- The copy's, when it was made.
    source BLOB NOT NULL,       -- A hash of the source's name and its folder's name.
    PRIMARY KEY (digest, path)
) WITHOUT ROWID;
