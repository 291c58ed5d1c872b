-- Every column, with the kind of field that Odoo keeps in it. A field that is kept as an
-- attachment has no column, and so no type.
WITH fields AS (
    SELECT id, model, replace(model, '.', '_') AS relname, name AS attname, ttype
    FROM ir_model_fields
    WHERE store
), columns AS (
    SELECT relname::text, attname::text, typname::text, attnotnull
    FROM pg_attribute
    JOIN pg_class c ON c.oid = attrelid
    JOIN pg_type t ON t.oid = atttypid
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0
      AND attgenerated = ''
)
SELECT relname, attname, typname, coalesce(attnotnull, false), ttype, model, id
FROM columns FULL JOIN fields USING (relname, attname)
ORDER BY relname, attname
