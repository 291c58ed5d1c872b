-- Every table, with the columns of its primary key and how many rows this session has written.
SELECT CASE WHEN pg_table_is_visible(relid) THEN relname::text ELSE schemaname || '.' || relname END AS name,
       relid::regclass::text AS quoted,
       n_tup_ins + n_tup_upd + n_tup_del AS written,
       ARRAY(
           SELECT attname::text
           FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
           WHERE indrelid = relid AND indisprimary
           ORDER BY attnum
       ) AS key
FROM pg_stat_xact_user_tables
WHERE schemaname NOT LIKE 'pg\_temp%'
