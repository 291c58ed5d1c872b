-- When a record's state changed first and last, as its chatter has it.
SELECT to_char(min(m.create_date), 'YYYY-MM-DD HH24:MI:SS.US') AS first,
    to_char(max(m.create_date), 'YYYY-MM-DD HH24:MI:SS.US') AS last
FROM mail_message m
JOIN mail_tracking_value v ON v.mail_message_id = m.id
JOIN ir_model_fields f ON f.id = v.field_id
WHERE m.model = $1 AND m.res_id = $2 AND f.name = 'state'
