SELECT p.id, concat('[' || p.default_code || '] ', t.name ->> 'en_US') AS name
FROM public.product_product p
JOIN public.product_template t ON t.id = p.product_tmpl_id
WHERE p.id = ANY ($1::int[])
