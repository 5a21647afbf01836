-- How many photos are in each state. Triggers keep the counts, so that a status costs the same at any size.
-- The columns are named as in photos: one condition serves for both tables. Missing photos are left out.

CREATE TABLE tally (
    folder INTEGER,
    was_read INTEGER,
    has_problem INTEGER,
    offline INTEGER,
    online_only INTEGER,
    stale_metadata INTEGER,
    quick_version TEXT,
    detail_version TEXT,
    photos INTEGER NOT NULL,
    PRIMARY KEY (folder, was_read, has_problem, offline, online_only, stale_metadata, quick_version, detail_version)
) WITHOUT ROWID;

CREATE TRIGGER tally_new_photo AFTER INSERT ON photos BEGIN
    INSERT INTO tally SELECT new.folder, new.was_read, new.has_problem, new.offline, new.online_only,
        new.stale_metadata, new.quick_version, new.detail_version, 1 WHERE new.missing_since IS NULL
    ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

CREATE TRIGGER tally_changed_photo AFTER UPDATE OF
    folder, width, problem, offline, online_only, stale_metadata, quick_version, detail_version, missing_since
ON photos BEGIN
    INSERT INTO tally SELECT new.folder, new.was_read, new.has_problem, new.offline, new.online_only,
        new.stale_metadata, new.quick_version, new.detail_version, 1 WHERE new.missing_since IS NULL
    ON CONFLICT DO UPDATE SET photos = photos + 1;
    INSERT INTO tally SELECT old.folder, old.was_read, old.has_problem, old.offline, old.online_only,
        old.stale_metadata, old.quick_version, old.detail_version, -1 WHERE old.missing_since IS NULL
    ON CONFLICT DO UPDATE SET photos = photos - 1;
END;

CREATE TRIGGER tally_deleted_photo AFTER DELETE ON photos BEGIN
    INSERT INTO tally SELECT old.folder, old.was_read, old.has_problem, old.offline, old.online_only,
        old.stale_metadata, old.quick_version, old.detail_version, -1 WHERE old.missing_since IS NULL
    ON CONFLICT DO UPDATE SET photos = photos - 1;
END;

CREATE TRIGGER quick_code_added AFTER INSERT ON quick_codes
BEGIN UPDATE photos SET quick_version = new.version WHERE id = new.photo; END;
CREATE TRIGGER quick_code_deleted AFTER DELETE ON quick_codes
BEGIN UPDATE photos SET quick_version = '' WHERE id = old.photo; END;

CREATE TRIGGER detail_code_added AFTER INSERT ON detail_codes
BEGIN UPDATE photos SET detail_version = new.version WHERE id = new.photo; END;
CREATE TRIGGER detail_code_deleted AFTER DELETE ON detail_codes
BEGIN UPDATE photos SET detail_version = '' WHERE id = old.photo; END;
