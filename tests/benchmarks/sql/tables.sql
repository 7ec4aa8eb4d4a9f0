-- Makes $count copies of the table $name, each with its columns, parameters, column statistics and grants. The releases'
-- schemas have different columns, so a row is copied whole, with some of its values replaced.
SET session_replication_role = replica; -- Checks no foreign keys, which would take most of the time.

CREATE TEMPORARY TABLE model AS SELECT "TBL_ID", "SD_ID", "SERDE_ID", "CD_ID", "LOCATION" AS location
FROM "TBLS" JOIN "SDS" USING ("SD_ID") WHERE "TBL_NAME" = '$name';

CREATE TEMPORARY TABLE copies AS
SELECT id, jsonb_build_object('TBL_ID', id, 'SD_ID', id, 'SERDE_ID', id, 'CD_ID', id, 'TBL_NAME', name,
                              'TABLE_NAME', name, 'LOCATION', location || '_' || n) AS own
FROM model, generate_series(1, $count) AS n, LATERAL (SELECT $first_id + n AS id, '${name}_' || n AS name) AS named;

CREATE PROCEDURE pg_temp.copy_rows(relation text, link text, serial text DEFAULT 'none') LANGUAGE plpgsql AS $$body$$
BEGIN
  EXECUTE format('INSERT INTO %1$$I SELECT copy.* FROM
                    (SELECT original, own || jsonb_build_object(%3$$L, $first_id + row_number() OVER ()) AS own
                     FROM %1$$I AS original JOIN model USING (%2$$I), copies) AS pairs,
                    jsonb_populate_record(original, own) AS copy', relation, link, serial);
END $$body$$;

CALL pg_temp.copy_rows('CDS', 'CD_ID');
CALL pg_temp.copy_rows('COLUMNS_V2', 'CD_ID');
CALL pg_temp.copy_rows('SERDES', 'SERDE_ID');
CALL pg_temp.copy_rows('SERDE_PARAMS', 'SERDE_ID');
CALL pg_temp.copy_rows('SDS', 'SD_ID');
CALL pg_temp.copy_rows('TBLS', 'TBL_ID');
CALL pg_temp.copy_rows('TABLE_PARAMS', 'TBL_ID');
CALL pg_temp.copy_rows('TAB_COL_STATS', 'TBL_ID', 'CS_ID');
CALL pg_temp.copy_rows('TBL_PRIVS', 'TBL_ID', 'TBL_GRANT_ID');

-- Without this, the database's plans would change in the middle of a run.
VACUUM ANALYZE;
