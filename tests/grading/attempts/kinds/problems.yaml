# One solution each, and no check unless it opens a value. All records are test data.
- problem_id: lots
  role: admin
  statement: Receive 10 Test Adhesive from Summit Supply, 6 in lot GL-01 and 4 in lot GL-02.
  setup:
    - {create: product.product, values: {name: Test Adhesive, is_storable: true, tracking: lot}, as: glue}
    - {create: purchase.order, values: {partner_id: $summit_supply, order_line: [{product_id: $glue, product_qty: 10, price_unit: 3}]}, as: order}
    - confirm: $order
  solutions:
    - - {find: stock.move, where: {product_id.name: Test Adhesive}, as: move}
      - {delete: $move.move_line_ids}
      - create: stock.move.line
        values: {move_id: $move, picking_id: $move.picking_id, product_id: $move.product_id}
        each: [{lot_name: GL-01, quantity: 6}, {lot_name: GL-02, quantity: 4}]
      - {call: $move.picking_id, method: button_validate}

- problem_id: analytic
  role: admin
  statement: Post Summit Supply's bill SS-900 of today for 400.00 of cleaning, no tax, 75% on Test North and 25% on Test South.
  setup:
    - {write: $ref(base.user_admin), values: {group_ids: [[4, $ref(analytic.group_analytic_accounting)]]}}
    - {create: account.analytic.plan, values: {name: Test Sites}, as: plan}
    - {create: account.analytic.account, values: {plan_id: $plan}, each: [{name: Test North}, {name: Test South}]}
  solutions:
    - - {find: account.analytic.account, where: {name: Test North}, as: north}
      - {find: account.analytic.account, where: {name: Test South}, as: south}
      - create: account.move
        values:
          {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), ref: SS-900, invoice_date: $today,
           invoice_line_ids: [{name: Cleaning, price_unit: 400, tax_ids: [], analytic_distribution: {"${north.id}": 75, "${south.id}": 25}}]}
        as: bill
      - post: $bill

- problem_id: second_company
  role: admin
  statement: In Test Second Ltd, raise a quotation for Juniper Legal for 2 hours of SRV-200 at 100.
  setup:
    - {create: res.company, values: {name: Test Second Ltd}}
  solutions:
    - - {find: res.company, where: {name: Test Second Ltd}, as: second}
      - create: sale.order
        context: {allowed_company_ids: [$second, 1]}
        values: {company_id: $second, partner_id: $ref(fixture.juniper), order_line: [{product_id: $ref(fixture.planning), product_uom_qty: 2, price_unit: 100, tax_ids: []}]}

- problem_id: setting_of_second_company
  role: admin
  statement: In Test Second Ltd, Juniper Legal pays within 45 days from now on.
  setup:
    - {create: res.company, values: {name: Test Second Ltd}}
  solutions:
    - - {find: res.company, where: {name: Test Second Ltd}, as: second}
      - {write: $ref(fixture.juniper), context: {allowed_company_ids: [$second]}, values: {property_payment_term_id: $ref(fixture.net_45)}}

- problem_id: invoice
  role: controller
  statement: Invoice Juniper Legal for 2 Task Chairs and 3 Desk Lamps, and post the invoice.
  solutions:
    - - create: account.move
        values:
          move_type: out_invoice
          partner_id: $ref(fixture.juniper)
          invoice_line_ids: [{product_id: $ref(fixture.chair), quantity: 2}, {product_id: $ref(fixture.lamp), quantity: 3}]
        as: it
      - post: $it

- problem_id: payment
  role: controller
  statement: Juniper Legal paid 300.00 of INV-2025-003 into the bank yesterday. Record it.
  solutions:
    - [{pay: $ref(fixture.unpaid_invoice), amount: 300, date: $today-1}]

- problem_id: order
  role: service
  statement: Juniper Legal orders 2 Task Chairs under their number JL-881. Enter and confirm the order.
  solutions:
    - - create: sale.order
        values: {partner_id: $ref(fixture.juniper), client_order_ref: JL-881, order_line: [{product_id: $ref(fixture.chair), product_uom_qty: 2}]}
        as: it
      - confirm: $it

- problem_id: change_order
  statement: Summit Seating is to send 25 Task Chair Plus on P00002, not 20.
  role: buyer
  solutions:
    - [{write: $ref(fixture.open_purchase).order_line, values: {product_qty: 25}}]

- problem_id: discount
  role: sales
  statement: Give 10% off quotation SO12345.
  solutions:
    - [{write: $ref(fixture.seattle_quotation).order_line, values: {discount: 10}}]

- problem_id: twin_transfers
  role: warehouse
  statement: The transfer for TEST-A has been carried out. Record it.
  setup:
    - {create: stock.location, values: {name: Test Shelf, location_id: $stock}, as: shelf}
    - create: stock.picking
      values:
        picking_type_id: $warehouse.int_type_id
        location_id: $stock
        location_dest_id: $shelf
        move_ids: [{product_id: $lamp, product_uom_qty: 5, location_id: $stock, location_dest_id: $shelf}]
      each: {a: {origin: TEST-A}, b: {origin: TEST-B}}
    - confirm: [$a, $b]
  solutions:
    - [{find: stock.picking, where: {origin: TEST-A}, as: it}, {deliver: $it}]

- problem_id: scrap
  role: warehouse
  statement: Three Desk Lamps are broken. Scrap them.
  solutions:
    - [{scrap: $ref(fixture.lamp), quantity: 3}]

- problem_id: customer
  role: master_data
  statement: Add the company Test Pine Clinic, 12 Main St, Tacoma, WA 98402, phone (253) 555-0101, as a customer.
  solutions:
    - - create: res.partner
        values: {name: Test Pine Clinic, is_company: true, street: 12 Main St, city: Tacoma, zip: "98402", phone: (253) 555-0101, customer_rank: 1}

- problem_id: vendor_price
  role: admin
  statement: Summit Supply now charges 33.00 for a Monitor Arm.
  solutions:
    - - {find: product.supplierinfo, where: {partner_id: $ref(fixture.summit_supply), product_tmpl_id.default_code: ARM-100}, as: it}
      - {write: $it, values: {price: 33}}

- problem_id: parts
  role: admin
  statement: A Bookcase now takes 5 shelves.
  solutions:
    - - {find: mrp.bom.line, where: {product_id: $ref(fixture.shelf)}, as: it}
      - {write: $it, values: {product_qty: 5}}

- problem_id: any_discount
  role: sales
  statement: Give each line of SO12344 some discount, 10% at most.
  checks: [{record: $boston_quotation, has: {order_line.discount: {min: 0.1, max: 10}}}]
  solutions:
    - [{write: $ref(fixture.boston_quotation).order_line, values: {discount: 5}}]

- problem_id: any_account
  role: controller
  statement: Post Summit Supply's bill SS-77 of today for 200.00 of flyers, no tax, to a suitable account.
  footprint: {allow: [{model: account.move.line, fields: [account_id]}]}
  solutions:
    - - create: account.move
        values: {move_type: in_invoice, partner_id: $ref(fixture.summit_supply), ref: SS-77, invoice_date: $today, invoice_line_ids: [{name: Flyers, price_unit: 200, tax_ids: []}]}
        as: it
      - post: $it
