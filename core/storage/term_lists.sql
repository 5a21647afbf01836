-- For each term of text and each label, the visible photos that have it. Triggers keep it.
-- A row holds up to 128 photos with neighbouring ids, so a word that a million have is read in a few thousand steps.
-- FTS5 reads a common word about ten times as slowly; benchmarks/speed/text_index.py compares the two.

CREATE TABLE postings (
    term TEXT NOT NULL,      -- A label is kind:label; a word has no colon.
    block INTEGER NOT NULL,  -- id / 128.
    photos TEXT NOT NULL,    -- Two characters each: char(128 + id % 128), then the weight, which is below 128.
    PRIMARY KEY (term, block)
) WITHOUT ROWID;

-- Inserting here lists a photo under a term, or removes it if the weight is negative.
CREATE VIEW posting_changes (term, photo, weight) AS SELECT 0, 0, 0 WHERE 0;

CREATE TRIGGER add_posting INSTEAD OF INSERT ON posting_changes WHEN new.weight > 0 BEGIN
    INSERT INTO postings VALUES (new.term, new.photo / 128, char(128 + new.photo % 128, new.weight))
    ON CONFLICT DO UPDATE SET photos = photos || excluded.photos;
END;

CREATE TRIGGER remove_posting INSTEAD OF INSERT ON posting_changes WHEN new.weight < 0 BEGIN
    UPDATE postings SET photos = replace(photos, char(128 + new.photo % 128, -new.weight), '')
    WHERE term = new.term AND block = new.photo / 128;
    DELETE FROM postings WHERE term = new.term AND block = new.photo / 128 AND photos = '';
END;

-- Inserting here lists a visible item under all its terms if `change` is 1, and removes it if that is -1.
CREATE VIEW term_listing (change, item) AS SELECT 0, 0 WHERE 0;
CREATE TRIGGER list_terms INSTEAD OF INSERT ON term_listing
WHEN EXISTS (SELECT 1 FROM files WHERE item = new.item AND missing_since IS NULL) BEGIN
    INSERT INTO posting_changes SELECT key, item, new.change * value
    FROM terms, json_each(weights) WHERE item = new.item;
END;

CREATE TRIGGER list_new_terms AFTER INSERT ON terms
BEGIN INSERT INTO term_listing VALUES (1, new.item); END;
CREATE TRIGGER unlist_deleted_terms BEFORE DELETE ON terms
BEGIN INSERT INTO term_listing VALUES (-1, old.item); END;
CREATE TRIGGER list_new_file AFTER INSERT ON files
BEGIN INSERT INTO term_listing VALUES (1, new.item); END;
CREATE TRIGGER unlist_changing_file BEFORE UPDATE OF item, missing_since ON files
BEGIN INSERT INTO term_listing VALUES (-1, old.item); END;
CREATE TRIGGER list_changed_file AFTER UPDATE OF item, missing_since ON files
BEGIN INSERT INTO term_listing VALUES (1, new.item); END;
CREATE TRIGGER unlist_deleted_file BEFORE DELETE ON files
BEGIN INSERT INTO term_listing VALUES (-1, old.item); END;
