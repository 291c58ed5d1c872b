WITH keys AS (
    SELECT source.relname::text AS source, a.attname::text AS col, target.relname::text AS target
    FROM pg_constraint k
    JOIN pg_class source ON source.oid = k.conrelid
    JOIN pg_class target ON target.oid = k.confrelid
    JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
    WHERE k.contype = 'f' AND k.confdeltype = 'c'
), joins AS (
    SELECT relation_table AS source, column1 AS col, min(name) AS field
    FROM ir_model_fields
    WHERE ttype = 'many2many' AND store AND relation_table IS NOT NULL
    GROUP BY 1, 2
)
SELECT 'transient' AS kind, replace(model, '.', '_') AS a, NULL AS b, NULL AS c, NULL AS d
FROM ir_model WHERE transient
UNION ALL
SELECT CASE WHEN source IN (SELECT source FROM joins) THEN 'link' ELSE 'owner' END,
       source, col, target, joins.field
FROM keys LEFT JOIN joins USING (source, col)
UNION ALL
SELECT 'lines', model, name, relation, NULL
FROM ir_model_fields WHERE ttype IN ('one2many', 'many2many') AND relation NOT LIKE 'mail.%'
ORDER BY 1, 2, 3
