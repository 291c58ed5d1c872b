-- Every group, with an external id that an addon can depend on, if it has one.
SELECT g.id,
       (SELECT d.module || '.' || d.name
        FROM ir_model_data d JOIN ir_module_module m ON m.name = d.module
        WHERE d.model = 'res.groups' AND d.res_id = g.id AND m.state = 'installed'
        ORDER BY d.id LIMIT 1) AS name,
       ARRAY(SELECT hid FROM res_groups_implied_rel WHERE gid = g.id) AS implied,
       EXISTS (SELECT FROM res_groups_users_rel WHERE gid = g.id AND uid = $1) AS held
FROM res_groups g
