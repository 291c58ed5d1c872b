-- Every column of every model's table, and each many-to-many field, with what Odoo knows of it.
WITH models AS (
    SELECT m.model, m.name->>'en_US' AS label, c.oid, c.relname::text AS tab
    FROM ir_model m
    JOIN pg_class c ON c.relname = replace(m.model, '.', '_') AND c.relkind IN ('r', 'p')
    WHERE NOT m.transient AND pg_table_is_visible(c.oid)
), options AS (
    SELECT field_id, jsonb_object_agg(value, name->>'en_US') AS labels
    FROM ir_model_fields_selection GROUP BY 1
), standard AS (
    SELECT DISTINCT d.res_id
    FROM ir_model_data d JOIN ir_module_module m ON m.name = d.module
    WHERE d.model = 'ir.model.fields' AND m.author = 'Odoo S.A.'
), columns AS (
    SELECT m.model, m.tab, m.label, a.attname::text AS name
    FROM models m JOIN pg_attribute a ON a.attrelid = m.oid AND a.attnum > 0 AND NOT a.attisdropped
    UNION ALL
    SELECT m.model, m.tab, m.label, f.name
    FROM models m JOIN ir_model_fields f USING (model)
    WHERE f.ttype = 'many2many' AND f.store
)
SELECT c.tab, c.label, jsonb_object_agg(c.name, jsonb_build_array(
    coalesce(f.field_description->>'en_US', c.name),
    coalesce(f.ttype, 'json'),
    CASE WHEN f.ttype IN ('many2one', 'many2many') THEN replace(f.relation, '.', '_')
         WHEN f.ttype = 'many2one_reference' THEN '' END,
    coalesce(o.labels, '{}'),
    f.id IS NOT NULL AND s.res_id IS NULL
)) AS fields
FROM columns c
LEFT JOIN ir_model_fields f ON f.model = c.model AND f.name = c.name
LEFT JOIN options o ON o.field_id = f.id
LEFT JOIN standard s ON s.res_id = f.id
GROUP BY 1, 2
