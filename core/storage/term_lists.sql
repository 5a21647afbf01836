-- For each term of text and each label, the visible photos that have it. Triggers keep it.
-- A row holds up to 128 photos with neighbouring ids, so a word that a million have is read in a few thousand steps.

CREATE TABLE postings (
    term TEXT NOT NULL,      -- A label is kind:label; no term of text has a colon.
    block INTEGER NOT NULL,  -- id / 128.
    photos TEXT NOT NULL,    -- Two characters each: char(128 + id % 128), then the weight, which is below 128.
    PRIMARY KEY (term, block)
) WITHOUT ROWID;

-- Inserting here lists a photo under a term, or strikes it off if the weight is negative.
CREATE VIEW posting_changes (term, photo, weight) AS SELECT 0, 0, 0 WHERE 0;

CREATE TRIGGER post INSTEAD OF INSERT ON posting_changes WHEN new.weight > 0 BEGIN
    INSERT INTO postings VALUES (new.term, new.photo / 128, char(128 + new.photo % 128, new.weight))
    ON CONFLICT DO UPDATE SET photos = photos || excluded.photos;
END;

CREATE TRIGGER strike_off INSTEAD OF INSERT ON posting_changes WHEN new.weight < 0 BEGIN
    UPDATE postings SET photos = replace(photos, char(128 + new.photo % 128, -new.weight), '')
    WHERE term = new.term AND block = new.photo / 128;
    DELETE FROM postings WHERE term = new.term AND block = new.photo / 128 AND photos = '';
END;

CREATE TRIGGER post_new_terms AFTER INSERT ON terms
WHEN EXISTS (SELECT 1 FROM visible WHERE id = new.photo) BEGIN
    INSERT INTO posting_changes SELECT key, new.photo, value FROM json_each(new.weights);
END;

CREATE TRIGGER strike_off_deleted_terms AFTER DELETE ON terms BEGIN
    INSERT INTO posting_changes SELECT key, old.photo, -value FROM json_each(old.weights);
END;

CREATE TRIGGER post_terms_of_visible_photos AFTER UPDATE OF missing_since ON photos
WHEN (new.missing_since IS NULL) != (old.missing_since IS NULL) BEGIN
    INSERT INTO posting_changes SELECT key, photo, iif(new.missing_since IS NULL, value, -value)
    FROM terms, json_each(weights) WHERE photo = new.id;
END;
