-- Runs before a database is saved as a template: no credential may be left in its files.
UPDATE res_users SET password = NULL WHERE password IS NOT NULL;
TRUNCATE res_users_apikeys, res_users_log RESTART IDENTITY;

INSERT INTO ir_config_parameter (key, value) VALUES
    -- Signs sessions and links. Each server puts its own in place of this.
    ('database.secret', ''),
    -- New attachments become ordinary rows, and Odoo stops collecting the filestore's garbage.
    ('ir_attachment.location', 'db'),
    -- Failed logins are counted in memory, where no reset reaches.
    ('base.login_cooldown_after', '0'),
    -- Otherwise a login stores the port of the day.
    ('web.base.url', 'http://localhost:8069'),
    ('web.base.url.freeze', 'True')
ON CONFLICT (key) DO UPDATE SET value = excluded.value;
