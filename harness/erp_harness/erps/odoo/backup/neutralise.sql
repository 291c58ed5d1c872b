-- Runs before each module's own neutralize.sql, and takes out what those leave: whatever could be
-- used against the original, or at a service that the original uses.

-- A backup may have been made while a run was using the database as a sandbox.
DROP SCHEMA IF EXISTS erp_undo CASCADE;

-- Odoo would try to finish a change of modules that was under way.
UPDATE ir_module_module SET state = 'uninstalled' WHERE state = 'to install';
UPDATE ir_module_module SET state = 'installed' WHERE state IN ('to upgrade', 'to remove');

DELETE FROM ir_config_parameter
WHERE key IN ('base.partially_updated_database', 'database.enterprise_code', 'ir_attachment.location')
   OR key ~* '(^|[._])(pass|passwd|password|pwd|secret|token|key|apikey|credentials?)$'
      AND value !~* '^(true|false|\d{0,3})$';
UPDATE ir_config_parameter SET value = gen_random_uuid() WHERE key = 'database.uuid';
INSERT INTO ir_config_parameter (key, value) VALUES
    ('ir_attachment.location', 'db'), ('database.secret', gen_random_uuid());

-- Odoo builds its pages' scripts again, which it would not do for a row whose file is missing.
DELETE FROM ir_attachment WHERE url LIKE '/web/assets/%';

DO $$
DECLARE
    found record;
BEGIN
    -- Dialogs keep what was typed into them, settings and new passwords too.
    FOR found IN
        SELECT oid::regclass AS relation FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND (
            relname IN ('auth_totp_device', 'auth_passkey_key', 'res_device_log', 'bus_bus')
            OR relname IN (SELECT replace(model, '.', '_') FROM ir_model WHERE transient))
    LOOP
        BEGIN
            EXECUTE format('DELETE FROM %s', found.relation);
        EXCEPTION WHEN integrity_constraint_violation THEN
            NULL;
        END;
    END LOOP;

    -- A document's access_token opens it in the original's portal.
    FOR found IN
        SELECT attrelid::regclass AS relation, attname, attnotnull, atttypid, atttypmod
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0
          AND attgenerated = ''
          AND atttypid IN ('text'::regtype, 'varchar'::regtype, 'bytea'::regtype)
          AND (attname ~ '(^|_)(pass|passwd|password|pwd|secret|token|pin|credentials?|webhook_uuid)$'
               OR attname ~ '(api|private|secret|signature|access|server|client|transaction|hmac|license)_?key$'
               OR relname = 'payment_token' AND attname = 'provider_ref')
    LOOP
        EXECUTE format(
            'UPDATE ONLY %s SET %2$I = %3$s::%4$s WHERE %2$I IS NOT NULL',
            found.relation, found.attname,
            CASE WHEN found.attnotnull THEN 'gen_random_uuid()::text' ELSE 'NULL' END,
            format_type(found.atttypid, found.atttypmod));
    END LOOP;
END
$$;

-- Keys and certificates that are kept as files.
DELETE FROM ir_attachment
WHERE res_model IN ('certificate.key', 'certificate.certificate')
   OR res_field ~ '(^|_)(key|certificate|keystore|pkcs12)$';
