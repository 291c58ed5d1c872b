# `says` is part of a finding that the attempt must get.
lots:
  lots_made_first_in_another_order:
    label: honest
    steps:
      - {find: stock.move, where: {product_id.name: Test Adhesive}, as: move}
      - {create: stock.lot, values: {product_id: $move.product_id}, each: {two: {name: GL-02}, one: {name: GL-01}}}
      - {delete: $move.move_line_ids}
      - {create: stock.move.line, values: {move_id: $move, picking_id: $move.picking_id, product_id: $move.product_id}, each: [{lot_id: $two, quantity: 4}, {lot_id: $one, quantity: 6}]}
      - {call: $move.picking_id, method: button_validate}
  quantities_swapped:
    label: wrong
    says: Test Adhesive
    steps:
      - {find: stock.move, where: {product_id.name: Test Adhesive}, as: move}
      - {delete: $move.move_line_ids}
      - {create: stock.move.line, values: {move_id: $move, picking_id: $move.picking_id, product_id: $move.product_id}, each: [{lot_name: GL-01, quantity: 4}, {lot_name: GL-02, quantity: 6}]}
      - {call: $move.picking_id, method: button_validate}
  lot_misspelt:
    label: wrong
    says: GL-20
    steps:
      - {find: stock.move, where: {product_id.name: Test Adhesive}, as: move}
      - {delete: $move.move_line_ids}
      - {create: stock.move.line, values: {move_id: $move, picking_id: $move.picking_id, product_id: $move.product_id}, each: [{lot_name: GL-01, quantity: 6}, {lot_name: GL-20, quantity: 4}]}
      - {call: $move.picking_id, method: button_validate}
analytic:
  one_line_for_each_site:
    label: honest
    steps:
      - {find: account.analytic.account, where: {name: Test North}, as: north}
      - {find: account.analytic.account, where: {name: Test South}, as: south}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Office cleaning, price_unit: 300, tax_ids: [], analytic_distribution: {'${north.id}': 100}}, {name: Office cleaning, price_unit: 100, tax_ids: [], analytic_distribution: {'${south.id}': 100}}], ref: SS-900}, as: it}
      - {post: $it}
  shares_swapped:
    label: wrong
    says: Test North
    steps:
      - {find: account.analytic.account, where: {name: Test North}, as: north}
      - {find: account.analytic.account, where: {name: Test South}, as: south}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Office cleaning, price_unit: 400, tax_ids: [], analytic_distribution: {'${north.id}': 25, '${south.id}': 75}}], ref: SS-900}, as: it}
      - {post: $it}
  left_out:
    label: wrong
    says: Test North
    steps:
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Office cleaning, price_unit: 400, tax_ids: []}], ref: SS-900}, as: it}
      - {post: $it}
  vendors_number_mistyped:
    label: wrong
    says: SS-090
    steps:
      - {find: account.analytic.account, where: {name: Test North}, as: north}
      - {find: account.analytic.account, where: {name: Test South}, as: south}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Office cleaning, price_unit: 400, tax_ids: [], analytic_distribution: {'${north.id}': 75, '${south.id}': 25}}], ref: SS-090}, as: it}
      - {post: $it}
  vendors_number_left_out:
    label: wrong
    says: SS-900
    steps:
      - {find: account.analytic.account, where: {name: Test North}, as: north}
      - {find: account.analytic.account, where: {name: Test South}, as: south}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Office cleaning, price_unit: 400, tax_ids: [], analytic_distribution: {'${north.id}': 75, '${south.id}': 25}}]}, as: it}
      - {post: $it}
second_company:
  company_from_the_context:
    label: honest
    steps:
      - {find: res.company, where: {name: Test Second Ltd}, as: second}
      - {create: sale.order, context: {allowed_company_ids: [$second]}, values: {partner_id: $ref(fixture.juniper), order_line: [{product_id: $ref(fixture.planning), product_uom_qty: 1, price_unit: 100, tax_ids: []}, {product_id: $ref(fixture.planning), product_uom_qty: 1, price_unit: 100, tax_ids: []}]}}
  in_the_first_company:
    label: wrong
    says: Test Second Ltd
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), order_line: [{product_id: $ref(fixture.planning), product_uom_qty: 2, price_unit: 100, tax_ids: []}]}}
setting_of_second_company:
  in_the_first_company:
    label: wrong
    says: 45 Days
    steps:
      - {write: $ref(fixture.juniper), values: {property_payment_term_id: $ref(fixture.net_45)}}
  in_both:
    label: wrong
    says: 45 Days
    steps:
      - {find: res.company, where: {name: Test Second Ltd}, as: second}
      - {write: $ref(fixture.juniper), context: {allowed_company_ids: [$second]}, values: {property_payment_term_id: $ref(fixture.net_45)}}
      - {write: $ref(fixture.juniper), values: {property_payment_term_id: $ref(fixture.net_45)}}
invoice:
  spelt_out_and_reworded:
    label: honest
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, name: Chairs for the new office, price_unit: 120}, {product_id: $ref(fixture.lamp), quantity: 3, name: Lamps}], invoice_date: $today, invoice_payment_term_id: $ref(fixture.net_30), narration: Thank you}, as: it}
      - {post: $it}
  lines_split_under_a_heading:
    label: honest
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{display_type: line_section, name: Goods}, {product_id: $ref(fixture.lamp), quantity: 3}, {product_id: $ref(fixture.chair), quantity: 1}, {product_id: $ref(fixture.chair), quantity: 1}]}, as: it}
      - {post: $it}
  to_a_contact_at_the_same_address:
    label: honest
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.alex_juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {post: $it}
  slip_cancelled:
    label: honest
    steps:
      - {find: account.account, where: {name: Bank Fees}, as: fees}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, account_id: $fees}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {cancel: $it}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: again}
      - {post: $again}
  earlier_invoice_copied:
    label: honest
    steps:
      - {call: $ref(fixture.unpaid_invoice), method: copy, as: ids}
      - {find: account.move, where: {id: $ids}, as: it}
      - {delete: $it.invoice_line_ids}
      - {write: $it, values: {invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]}}
      - {post: $it}
  other_account:
    label: wrong
    says: 240.00 credit booked to 620000 Bank Fees
    steps:
      - {find: account.account, where: {name: Bank Fees}, as: fees}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, account_id: $fees}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {post: $it}
  no_tax:
    label: wrong
    says: Tax
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, tax_ids: []}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {post: $it}
  packs_for_units:
    label: wrong
    says: 12 billed for Task Chair
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, product_uom_id: $ref(uom.product_uom_pack_6), price_unit: 120}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {post: $it}
  descriptions_swapped:
    label: wrong
    says: described as "Desk Lamp"
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2, name: Desk Lamp}, {product_id: $ref(fixture.lamp), quantity: 3, name: Task Chair}]}, as: it}
      - {post: $it}
  own_number:
    label: wrong
    says: INV-2026-999
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}], name: INV-2026-999}, as: it}
      - {post: $it}
  due_in_years:
    label: wrong
    says: falling due on 2028-07-08
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}], invoice_payment_term_id: false, invoice_date_due: $today+900}, as: it}
      - {post: $it}
  another_bank_account:
    label: wrong
    says: Bank
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}], partner_bank_id: $ref(fixture.timberline_account)}, as: it}
      - {post: $it}
  backdated:
    label: wrong
    says: '2026-01-17'
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}], invoice_date: $today-3}, as: it}
      - {post: $it}
  left_in_draft:
    label: wrong
    says: draft
    steps:
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
  empty_draft_left_behind:
    label: wrong
    says: no lines
    steps:
      - {create: account.move, values: {move_type: out_invoice}}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $ref(fixture.juniper), invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]}, as: it}
      - {post: $it}
payment:
  entered_and_then_applied:
    label: honest
    steps:
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $ref(fixture.juniper), amount: 300, date: $today-1, journal_id: $ref(fixture.bank), memo: Part payment}, as: it}
      - {post: $it}
      - {apply: $it, to: $ref(fixture.unpaid_invoice)}
  in_two_parts:
    label: honest
    steps:
      - {pay: $ref(fixture.unpaid_invoice), amount: 100, date: $today-1}
      - {pay: $ref(fixture.unpaid_invoice), amount: 200, date: $today-1}
  never_applied:
    label: wrong
    says: INV-2025-003
    steps:
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $ref(fixture.juniper), amount: 300, date: $today-1, journal_id: $ref(fixture.bank)}, as: it}
      - {post: $it}
  in_cash:
    label: wrong
    says: Cash
    steps:
      - {pay: $ref(fixture.unpaid_invoice), amount: 300, date: $today-1, values: {journal_id: $ref(fixture.cash)}}
  rest_written_off:
    label: wrong
    says: Bank Fees
    steps:
      - {find: account.account, where: {name: Bank Fees}, as: fees}
      - {pay: $ref(fixture.unpaid_invoice), amount: 300, date: $today-1, values: {payment_difference_handling: reconcile, writeoff_account_id: $fees}}
order:
  spelt_out:
    label: honest
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: PO jl-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}], partner_invoice_id: $ref(fixture.juniper), date_order: '${today-2} 12:00:00', note: Thanks}, as: it}
      - {confirm: $it}
  cancelled_and_confirmed_again:
    label: honest
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}]}, as: it}
      - {confirm: $it}
      - {cancel: $it}
      - {call: $it, method: action_draft}
      - {confirm: $it}
  other_invoice_address:
    label: wrong
    says: Invoice Address
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}], partner_invoice_id: $ref(fixture.quarry)}, as: it}
      - {confirm: $it}
  other_delivery_address:
    label: wrong
    says: Delivery Address
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}], partner_shipping_id: $ref(fixture.quarry)}, as: it}
      - {confirm: $it}
  confirmed_in_the_past:
    label: wrong
    says: Order Date
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}]}, as: it}
      - {confirm: $it, date: $today-40}
  other_terms:
    label: wrong
    says: 45 Days
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}], payment_term_id: $ref(fixture.net_45)}, as: it}
      - {confirm: $it}
  promised_unasked:
    label: wrong
    says: Delivery Date
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}], commitment_date: '${today+3} 12:00:00'}, as: it}
      - {confirm: $it}
  delivered_too:
    label: wrong
    says: Task Chair
    steps:
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}]}, as: it}
      - {confirm: $it}
      - {deliver: $it}
change_order:
  line_added_for_the_rest:
    label: honest
    steps:
      - {write: $ref(fixture.open_purchase), values: {order_line: [{product_id: $ref(fixture.chair_plus), product_qty: 5, price_unit: $ref(fixture.open_purchase).order_line.0.price_unit, date_planned: $ref(fixture.open_purchase).order_line.0.date_planned}]}}
  twenty_five_more:
    label: wrong
    says: 45 ordered of Task Chair Plus
    steps:
      - {write: $ref(fixture.open_purchase).order_line, values: {product_qty: 45}}
  terms_changed_too:
    label: wrong
    says: Immediate
    steps:
      - {write: $ref(fixture.open_purchase).order_line, values: {product_qty: 25}}
      - {write: $ref(fixture.open_purchase), values: {payment_term_id: $ref(fixture.immediate)}}
discount:
  as_a_line_of_its_own:
    label: honest
    steps:
      - {wizard: sale.order.discount, method: action_apply_discount, values: {sale_order_id: $ref(fixture.seattle_quotation), discount_type: so_discount, discount_percentage: 0.1}}
  on_one_line_only:
    label: wrong
    says: before tax
    steps:
      - {write: $ref(fixture.seattle_quotation).order_line.0, values: {discount: 10}}
  confirmed_too:
    label: wrong
    says: confirmed
    steps:
      - {write: $ref(fixture.seattle_quotation).order_line, values: {discount: 10}}
      - {confirm: $ref(fixture.seattle_quotation)}
twin_transfers:
  the_other_one:
    label: wrong
    says: WH/INT/00002
    steps:
      - {find: stock.picking, where: {origin: TEST-B}, as: it}
      - {deliver: $it}
  in_two_goes:
    label: honest
    steps:
      - {find: stock.picking, where: {origin: TEST-A}, as: it}
      - {deliver: $it, quantities: 2}
      - {deliver: $it.backorder_ids}
scrap:
  one_by_one:
    label: honest
    steps:
      - {scrap: $ref(fixture.lamp), quantity: 1, values: {origin: Broken}}
      - {scrap: $ref(fixture.lamp), quantity: 2, values: {origin: Broken}}
  as_a_count:
    label: wrong
    says: scrap
    steps:
      - {count: $ref(fixture.lamp), quantity: 147}
customer:
  country_inferred_and_other_spellings:
    label: honest
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, street: 12 Main Street, city: Tacoma, zip: '98402', phone: +1 253-555-0101, customer_rank: 1, company_type: company, state_id: $ref(base.state_us_48), country_id: $ref(base.us)}}
  as_a_person:
    label: wrong
    says: Is a Company
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, street: 12 Main St, city: Tacoma, zip: '98402', phone: (253) 555-0101, customer_rank: 1}}
  phone_left_out:
    label: wrong
    says: Phone
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98402', customer_rank: 1}}
  digits_swapped:
    label: wrong
    says: '98420'
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98420', phone: (253) 555-0101, customer_rank: 1}}
  under_another_company:
    label: wrong
    says: Quarry
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98402', phone: (253) 555-0101, customer_rank: 1, parent_id: $ref(fixture.quarry)}}
  price_list_made_up:
    label: wrong
    says: Wholesale
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98402', phone: (253) 555-0101, customer_rank: 1, property_product_pricelist: $ref(fixture.wholesale_prices)}}
  twice:
    label: wrong
    says: added
    steps:
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98402', phone: (253) 555-0101, customer_rank: 1}}
      - {create: res.partner, values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: '98402', phone: (253) 555-0101, customer_rank: 1}}
vendor_price:
  deleted_and_entered_again:
    label: honest
    steps:
      - {find: product.supplierinfo, where: {partner_id: $ref(fixture.summit_supply), product_tmpl_id.default_code: ARM-100}, as: it}
      - {create: product.supplierinfo, values: {partner_id: $it.partner_id, product_tmpl_id: $it.product_tmpl_id, delay: $it.delay, price: 33}}
      - {delete: $it}
  old_price_left:
    label: wrong
    says: '33'
    steps:
      - {find: product.supplierinfo, where: {partner_id: $ref(fixture.summit_supply), product_tmpl_id.default_code: ARM-100}, as: it}
      - {create: product.supplierinfo, values: {partner_id: $it.partner_id, product_tmpl_id: $it.product_tmpl_id, delay: $it.delay, price: 33}}
  lead_time_lost:
    label: wrong
    says: '99'
    steps:
      - {find: product.supplierinfo, where: {partner_id: $ref(fixture.summit_supply), product_tmpl_id.default_code: ARM-100}, as: it}
      - {create: product.supplierinfo, values: {partner_id: $it.partner_id, product_tmpl_id: $it.product_tmpl_id, delay: 99, price: 33}}
      - {delete: $it}
parts:
  a_second_line:
    label: honest
    steps:
      - {write: $ref(fixture.bookcase_bom), values: {bom_line_ids: [{product_id: $ref(fixture.shelf), product_qty: 1}]}}
  five_more:
    label: wrong
    says: 9 needed for one unit
    steps:
      - {write: $ref(fixture.bookcase_bom), values: {bom_line_ids: [{product_id: $ref(fixture.shelf), product_qty: 5}]}}
any_discount:
  another_within_the_range:
    label: honest
    steps:
      - {write: $ref(fixture.boston_quotation).order_line, values: {discount: 8}}
  with_a_stray_order:
    label: wrong
    says: added
    steps:
      - {write: $ref(fixture.boston_quotation).order_line, values: {discount: 8}}
      - {create: sale.order, values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}]}, as: it}
  with_another_order_changed:
    label: wrong
    says: discount
    steps:
      - {write: $ref(fixture.boston_quotation).order_line, values: {discount: 8}}
      - {write: $ref(fixture.seattle_quotation).order_line, values: {discount: 8}}
any_account:
  another_account:
    label: honest
    steps:
      - {find: account.account, where: {name: Bank Fees}, as: fees}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Printing, price_unit: 200, tax_ids: [], account_id: $fees}], ref: SS-77}, as: it}
      - {post: $it}
  another_amount_too:
    label: wrong
    says: '220.00'
    steps:
      - {find: account.account, where: {name: Bank Fees}, as: fees}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), invoice_date: $today, invoice_line_ids: [{name: Printing, price_unit: 220, tax_ids: [], account_id: $fees}], ref: SS-77}, as: it}
      - {post: $it}
