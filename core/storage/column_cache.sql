-- What every search needs of every photo, as arrays by id, since reading a million rows takes seconds.
-- The arrays are stored now and then. Triggers list the photos that have changed since; roster.py joins the two.

CREATE TABLE roster (
    stamp INTEGER PRIMARY KEY AUTOINCREMENT,  -- There is one row at most.
    versions TEXT NOT NULL,                   -- Of the codes whose serials it holds.
    widths BLOB NOT NULL,
    heights BLOB NOT NULL,
    taken BLOB NOT NULL,
    quick BLOB NOT NULL,
    detail BLOB NOT NULL
);

CREATE TABLE roster_changes (photo INTEGER PRIMARY KEY);

CREATE TRIGGER roster_new_photo AFTER INSERT ON photos WHEN new.width IS NOT NULL
BEGIN INSERT INTO roster_changes VALUES (new.id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER roster_changed_photo
AFTER UPDATE OF missing_since, width, height, taken, quick_version, detail_version ON photos
BEGIN INSERT INTO roster_changes VALUES (new.id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER roster_deleted_photo AFTER DELETE ON photos WHEN old.width IS NOT NULL
BEGIN INSERT INTO roster_changes VALUES (old.id) ON CONFLICT DO NOTHING; END;
