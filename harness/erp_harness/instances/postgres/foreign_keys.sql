-- Each column that holds the id of a row, with the table of that row.
SELECT conrelid::regclass::text AS source, origin.attname AS name, confrelid::regclass::text AS target
FROM pg_constraint
JOIN pg_attribute origin ON origin.attrelid = conrelid AND origin.attnum = conkey[1]
JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = confkey[1]
WHERE contype = 'f' AND cardinality(conkey) = 1 AND other.attname = 'id'
