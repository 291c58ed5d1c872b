-- When an entry first left the draft state, as its chatter has it.
SELECT to_char(min(m.date), 'YYYY-MM-DD HH24:MI:SS') AS moment
FROM mail_message m
JOIN mail_tracking_value v ON v.mail_message_id = m.id
JOIN ir_model_fields f ON f.id = v.field_id
WHERE m.model = 'account.move' AND m.res_id = $1 AND f.name = 'state'
