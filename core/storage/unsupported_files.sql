-- Pictures in formats that Lookalike does not read. They are only counted and listed.
CREATE TABLE unsupported_files (
    directory INTEGER NOT NULL REFERENCES directories ON DELETE CASCADE,
    name BLOB NOT NULL,
    PRIMARY KEY (directory, name)
) WITHOUT ROWID;
