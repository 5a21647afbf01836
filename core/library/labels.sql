-- Which tags, places, cameras and types the visible photos have, and how many photos have each.
-- Triggers keep the counts, so that completion and filters never scan the photos to learn them.

CREATE TABLE labels (
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    photos INTEGER NOT NULL,
    PRIMARY KEY (kind, label)
) WITHOUT ROWID;

-- Inserting a photo's columns here adds `change` to the count of each of its labels.
CREATE VIEW label_changes (change, format, camera, keywords, place) AS SELECT 0, 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER count_labels INSTEAD OF INSERT ON label_changes BEGIN
    INSERT INTO labels
    SELECT kind, label, new.change FROM (
        SELECT 'type' AS kind, coalesce(new.format, '') AS label
        UNION ALL SELECT 'camera', nullif(new.camera, '')
        UNION ALL SELECT 'place', nullif(new.place, '')
        UNION ALL SELECT 'tag', value FROM json_each(new.keywords)
    ) WHERE label IS NOT NULL
    ON CONFLICT DO UPDATE SET photos = photos + excluded.photos;
END;

CREATE TRIGGER drop_unused_label AFTER UPDATE ON labels WHEN new.photos = 0 BEGIN
    DELETE FROM labels WHERE kind = new.kind AND label = new.label;
END;

CREATE TRIGGER label_new_photo AFTER INSERT ON photos
WHEN new.missing_since IS NULL AND new.width IS NOT NULL BEGIN
    INSERT INTO label_changes VALUES (1, new.format, new.camera, new.keywords, new.place);
END;

CREATE TRIGGER label_changed_photo
AFTER UPDATE OF missing_since, width, format, camera, keywords, place ON photos BEGIN
    INSERT INTO label_changes
    SELECT 1, new.format, new.camera, new.keywords, new.place
    WHERE new.missing_since IS NULL AND new.width IS NOT NULL
    UNION ALL SELECT -1, old.format, old.camera, old.keywords, old.place
    WHERE old.missing_since IS NULL AND old.width IS NOT NULL;
END;

CREATE TRIGGER label_deleted_photo AFTER DELETE ON photos
WHEN old.missing_since IS NULL AND old.width IS NOT NULL BEGIN
    INSERT INTO label_changes VALUES (-1, old.format, old.camera, old.keywords, old.place);
END;
