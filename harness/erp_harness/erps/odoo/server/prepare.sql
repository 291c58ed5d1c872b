-- Runs as Odoo's role in an empty database, before any module is installed.
CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- Hides pg_catalog.now(), since the cluster's search_path has public first. It must exist before
-- the views and column defaults that call it. The offset is a setting of the server, so a dump
-- holds no trace of the day on which it was made.
CREATE OR REPLACE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pg_catalog.now() + interval '1 second'
        * coalesce(pg_catalog.current_setting('erp_harness.clock_offset', true), '0')::float8
$$;
