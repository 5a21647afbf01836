-- The labels of the visible photos, such as tags, cameras and ratings. Triggers keep each label's count here and
-- its photos in postings, so that completion and filters never scan the photos.

CREATE TABLE labels (
    kind TEXT NOT NULL,
    label NOT NULL,  -- Text or a whole number.
    photos INTEGER NOT NULL,
    PRIMARY KEY (kind, label)
) WITHOUT ROWID;

CREATE VIEW label_changes (change, photo, kind, label) AS SELECT 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER count_label INSTEAD OF INSERT ON label_changes WHEN new.label != '' BEGIN
    INSERT INTO labels VALUES (new.kind, new.label, new.change)
    ON CONFLICT DO UPDATE SET photos = photos + excluded.photos;
    INSERT INTO posting_changes VALUES (new.kind || ':' || new.label, new.photo, new.change);
END;

CREATE TRIGGER drop_unused_label AFTER UPDATE ON labels WHEN new.photos = 0 BEGIN
    DELETE FROM labels WHERE kind = new.kind AND label = new.label;
END;

-- Inserting a photo's columns here gives it its labels if `change` is 1, and takes them away if it is -1.
CREATE VIEW labelling (change, photo, directory, size, format, camera, rating, place, keywords, companions)
AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER label_photo INSTEAD OF INSERT ON labelling BEGIN
    INSERT INTO label_changes SELECT new.change, new.photo, * FROM (
        SELECT 'directory', new.directory
        UNION ALL SELECT 'megabytes', new.size / 1000000
        UNION ALL SELECT 'type', new.format
        UNION ALL SELECT 'camera', new.camera
        UNION ALL SELECT 'rating', coalesce(new.rating, 0)
        UNION ALL SELECT 'place', new.place
        UNION ALL SELECT 'tag', value FROM json_each(new.keywords)
        UNION ALL SELECT 'companion', lower(substr(json_extract(value, '$[0]'), -3)) FROM json_each(new.companions)
    );
END;

CREATE TRIGGER label_new_photo AFTER INSERT ON photos
WHEN new.missing_since IS NULL AND new.width IS NOT NULL BEGIN
    INSERT INTO labelling VALUES (1, new.id,
        new.directory, new.size, new.format, new.camera, new.rating, new.place, new.keywords, new.companions);
END;

CREATE TRIGGER label_changed_photo
AFTER UPDATE OF missing_since, width, directory, size, format, camera, rating, place, keywords, companions
ON photos BEGIN
    INSERT INTO labelling SELECT -1, old.id,
        old.directory, old.size, old.format, old.camera, old.rating, old.place, old.keywords, old.companions
    WHERE old.missing_since IS NULL AND old.width IS NOT NULL;
    INSERT INTO labelling SELECT 1, new.id,
        new.directory, new.size, new.format, new.camera, new.rating, new.place, new.keywords, new.companions
    WHERE new.missing_since IS NULL AND new.width IS NOT NULL;
END;

CREATE TRIGGER label_deleted_photo AFTER DELETE ON photos
WHEN old.missing_since IS NULL AND old.width IS NOT NULL BEGIN
    INSERT INTO labelling VALUES (-1, old.id,
        old.directory, old.size, old.format, old.camera, old.rating, old.place, old.keywords, old.companions);
END;
