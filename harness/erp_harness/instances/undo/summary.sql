-- How much the log holds after a position.
SELECT count(*) FILTER (WHERE kind = 'row') AS rows,
       coalesce(array_agg(DISTINCT relation) FILTER (WHERE kind = 'row'), '{}') AS relations,
       coalesce(bool_or(kind = 'sequence'), false) AS sequence_ddl,
       (array_agg(old ORDER BY position) FILTER (WHERE kind = 'schema'))[1] AS schema_ddl
FROM erp_undo.log
WHERE position > $1
