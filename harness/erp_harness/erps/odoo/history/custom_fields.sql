-- The stored fields of a model that come from an addon or were added by hand, and that people set.
SELECT f.name FROM ir_model_fields f
WHERE f.model = $1 AND f.store AND NOT f.readonly AND f.related IS NULL
  AND f.ttype IN ('char', 'text', 'integer', 'float', 'monetary', 'boolean', 'date', 'selection',
                  'many2one')
  AND NOT EXISTS (
    SELECT FROM ir_model_data d JOIN ir_module_module m ON m.name = d.module
    WHERE d.model = 'ir.model.fields' AND d.res_id = f.id AND m.author = 'Odoo S.A.')
ORDER BY f.name
