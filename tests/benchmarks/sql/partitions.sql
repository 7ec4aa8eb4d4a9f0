-- Gives the table $name a partition for each of $days days and $regions regions, with what Hive records after an INSERT.
SET session_replication_role = replica; -- Checks no foreign keys, which would take most of the time.

UPDATE "SDS" SET "LOCATION" = 'file:/srv/lake/production/warehouse/sales.db/$name'
WHERE "SD_ID" = (SELECT "SD_ID" FROM "TBLS" WHERE "TBL_NAME" = '$name');

CREATE TEMPORARY VIEW model AS SELECT * FROM "TBLS" JOIN "SDS" USING ("SD_ID") JOIN "SERDES" USING ("SERDE_ID")
WHERE "TBL_NAME" = '$name';

CREATE TEMPORARY TABLE added AS
SELECT $first_id + n AS id, day, region, 'day=' || day || '/region=' || region AS name,
       10000 + n * 7919::bigint % 5000000 AS row_count, 1704153600 + n / $regions * 86400 + n * 31 % 7200 AS made
FROM generate_series(0, $days * $regions - 1) AS n,
     to_char(date '2024-01-01' + n / $regions, 'YYYY-MM-DD') AS day,
     concat('region-', to_char(n % $regions, 'FM00')) AS region;

INSERT INTO "SERDES" ("SERDE_ID", "NAME", "SLIB") SELECT id, "NAME", "SLIB" FROM added, model;
INSERT INTO "SERDE_PARAMS" ("SERDE_ID", "PARAM_KEY", "PARAM_VALUE")
SELECT id, "PARAM_KEY", "PARAM_VALUE" FROM added, model JOIN "SERDE_PARAMS" USING ("SERDE_ID");

INSERT INTO "SDS" ("SD_ID", "SERDE_ID", "LOCATION", "CD_ID", "INPUT_FORMAT", "OUTPUT_FORMAT", "NUM_BUCKETS",
                   "IS_COMPRESSED", "IS_STOREDASSUBDIRECTORIES")
SELECT id, id, "LOCATION" || '/' || name, "CD_ID", "INPUT_FORMAT", "OUTPUT_FORMAT", "NUM_BUCKETS",
       "IS_COMPRESSED", "IS_STOREDASSUBDIRECTORIES" FROM added, model;

INSERT INTO "PARTITIONS" ("PART_ID", "SD_ID", "TBL_ID", "PART_NAME", "CREATE_TIME", "LAST_ACCESS_TIME")
SELECT id, id, "TBL_ID", name, made, 0 FROM added, model;
INSERT INTO "PARTITION_KEY_VALS" ("PART_ID", "INTEGER_IDX", "PART_KEY_VAL")
SELECT id, position, value FROM added, LATERAL (VALUES (0, day), (1, region)) AS keys (position, value);
INSERT INTO "PARTITION_PARAMS" ("PART_ID", "PARAM_KEY", "PARAM_VALUE")
SELECT id, key, value FROM added, LATERAL (VALUES
  ('COLUMN_STATS_ACCURATE', '{"BASIC_STATS":"true"}'),
  ('numFiles', (1 + id % 40)::text),
  ('numRows', row_count::text),
  ('rawDataSize', (row_count * 412)::text),
  ('totalSize', (row_count * 57 + id % 1000)::text),
  ('transient_lastDdlTime', made::text)) AS parameters (key, value);

-- Without this, the database's plans would change in the middle of a run.
VACUUM ANALYZE;
