-- Multiplies a database's size with copies of its own rows: contacts, orders and draft invoices,
-- which a sale also writes, and then messages, as in any company that has used Odoo for a while.
CREATE FUNCTION pg_temp.copy_rows(relation regclass, filter text, copies int) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (
        SELECT format(
            'INSERT INTO %1$s (%2$s) SELECT %2$s
             FROM (SELECT * FROM %1$s WHERE %3$s ORDER BY id LIMIT 1) one, generate_series(1, %4$s)',
            relation, string_agg(quote_ident(attname), ', '), filter, copies)
        FROM pg_attribute
        WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attname <> 'id');
END
$$;

SET session_replication_role = replica;
DO $$
DECLARE
    wanted bigint := 10 * pg_database_size(current_database());
BEGIN
    PERFORM pg_temp.copy_rows('res_partner', 'customer_rank > 0', 20000),
            pg_temp.copy_rows('sale_order', 'state = ''cancel''', 20000),
            pg_temp.copy_rows('sale_order_line', 'state = ''cancel''', 60000),
            pg_temp.copy_rows('account_move', 'state = ''draft''', 20000),
            pg_temp.copy_rows('account_move_line', 'parent_state = ''draft''', 60000);
    INSERT INTO mail_message (model, res_id, message_type, body)
    SELECT 'res.partner', max(id), 'comment', repeat('Test data. ', 150) FROM res_partner;
    WHILE pg_database_size(current_database()) < wanted LOOP
        PERFORM pg_temp.copy_rows('mail_message', 'body LIKE ''Test data.%''', 5000);
    END LOOP;
END
$$;
