-- For each signalling table, the statement that has Odoo clear its cache after an undo.
--
-- The routing cache takes longer to fill than all the rest of a reset. In Odoo's own modules only
-- `website` puts data in it; otherwise it holds the routes of the installed modules and nothing
-- else, and installing one is never undone. What other addons keep there is unknown. Where it can
-- be spared, it is still cleared if Odoo itself has signalled it since: our rows have no date.
SELECT format('INSERT INTO public.%I (date) SELECT NULL', relname) || CASE
    WHEN relname = $2 AND NOT EXISTS (
        SELECT FROM public.ir_module_module
        WHERE state = 'installed' AND (
            name = 'website'
            OR (author IN ('Odoo S.A.', 'odoo') AND license = 'LGPL-3') IS NOT TRUE
            OR name = 'base' AND latest_version NOT LIKE $3 || '.%'))
    THEN format(' WHERE (SELECT date IS NOT NULL FROM public.%I ORDER BY id DESC LIMIT 1)', relname)
    ELSE '' END
FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname ~ $1
