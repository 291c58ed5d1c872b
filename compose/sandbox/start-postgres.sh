# Restores the company, and listens on the network only once it is whole.
cd /run/erp-harness
echo "$POSTGRES_PASSWORD" >password
initdb --pgdata=data --username=postgres --pwfile=password --auth-local=trust \
    --auth-host=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8 --lc-collate=C --no-sync >/dev/null
echo 'host all all all scram-sha-256' >>data/pg_hba.conf
cat >>data/postgresql.conf <<SETTINGS
fsync = off
jit = off
max_wal_size = 128MB
max_locks_per_transaction = 512
timezone = 'UTC'
search_path = 'public, pg_catalog'
unix_socket_directories = '$PWD'
erp_harness.clock_offset = $((OPENS - $(date +%s)))
SETTINGS

export PGHOST="$PWD"
run() { psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 "$@" >/dev/null; }
pg_ctl start --pgdata=data --silent --options="-c listen_addresses=''"
run --username=postgres --set=password="$ODOO_DB_PASSWORD" <<'SQL'
CREATE ROLE odoo LOGIN PASSWORD :'password';
CREATE DATABASE sandbox OWNER odoo TEMPLATE template0;
SQL
gzip -d </sandbox/dump.sql.gz | run --username=odoo --single-transaction --file=- sandbox
# Odoo takes a password in the clear, and hashes it at the first login.
run --username=odoo --set=password="$WEB_PASSWORD" sandbox <<'SQL'
UPDATE res_users SET password = :'password' WHERE active AND NOT share;
UPDATE ir_config_parameter SET value = gen_random_uuid() WHERE key = 'database.secret';
ANALYZE;
SQL
pg_ctl stop --pgdata=data --silent
exec postgres -D data -c listen_addresses='*'
