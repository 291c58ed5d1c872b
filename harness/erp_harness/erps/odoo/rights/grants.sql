-- The access rights and record rules of these groups, and the access rights of everyone.
SELECT a.group_id, m.model, a.perm_read, a.perm_write, a.perm_create, a.perm_unlink,
       NULL AS domain, NULL AS name, NULL AS module
FROM ir_model_access a JOIN ir_model m ON m.id = a.model_id
WHERE a.active AND (a.group_id IS NULL OR a.group_id = ANY ($1))
UNION ALL
SELECT l.group_id, m.model, r.perm_read, r.perm_write, r.perm_create, r.perm_unlink,
       coalesce(nullif(btrim(r.domain_force, E' \n\r\t'), ''), '[]'), coalesce(r.name, ''),
       (SELECT d.module
        FROM ir_model_data d JOIN ir_module_module i ON i.name = d.module
        WHERE d.model = 'ir.rule' AND d.res_id = r.id AND i.state = 'installed'
        ORDER BY d.id LIMIT 1)
FROM ir_rule r
JOIN rule_group_rel l ON l.rule_group_id = r.id
JOIN ir_model m ON m.id = r.model_id
WHERE r.active AND l.group_id = ANY ($1)
ORDER BY 2, 8
