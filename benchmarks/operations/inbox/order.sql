-- What is booked, has moved, and has been asked under the customer's order number $1.
SELECT 'booked' AS kind, product.default_code AS code, firm.name AS firm, '' AS site,
    sum(line.product_uom_qty * unit.factor)::float AS pieces,
    sum(line.price_subtotal)::float AS net
FROM sale_order sale
JOIN res_partner partner ON partner.id = sale.partner_id
JOIN res_partner firm ON firm.id = partner.commercial_partner_id
JOIN sale_order_line line ON line.order_id = sale.id
JOIN product_product product ON product.id = line.product_id
JOIN uom_uom unit ON unit.id = line.product_uom_id
WHERE strpos(sale.client_order_ref, $1) > 0 AND sale.state = 'sale'
GROUP BY 2, 3
UNION ALL
SELECT CASE WHEN place.usage = 'customer' THEN 'shipped' ELSE 'returned' END,
    product.default_code, firm.name, site.name, sum(move.quantity * unit.factor)::float, 0
FROM sale_order sale
JOIN sale_order_line line ON line.order_id = sale.id
JOIN stock_move move ON move.sale_line_id = line.id AND move.state = 'done'
JOIN stock_location place ON place.id = move.location_dest_id
JOIN product_product product ON product.id = move.product_id
JOIN uom_uom unit ON unit.id = move.product_uom
LEFT JOIN stock_picking transfer ON transfer.id = move.picking_id
LEFT JOIN res_partner site ON site.id = transfer.partner_id
LEFT JOIN res_partner firm ON firm.id = site.commercial_partner_id
WHERE strpos(sale.client_order_ref, $1) > 0
GROUP BY 1, 2, 3, 4
UNION ALL
SELECT 'asked', '', '', '', count(*)::float, 0
FROM mail_activity activity
JOIN ir_model_data type ON type.res_id = activity.activity_type_id
WHERE strpos(activity.summary, $1) > 0
    AND type.module = 'mail' AND type.name = 'mail_activity_data_call'
