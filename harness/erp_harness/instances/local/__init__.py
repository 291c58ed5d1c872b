"""An ERP and Postgres as child processes, without Docker."""
