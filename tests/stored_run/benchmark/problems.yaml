- problem_id: confirm_quotation
  family: sales
  role: sales
  statement: Juniper Legal accepted our quotation for their request JL-204. Confirm it, and answer with its total.
  answer: 552.00
  setup:
    - create: sale.order
      values:
        partner_id: $juniper
        client_order_ref: JL-204
        order_line: [{product_id: $chair, product_uom_qty: 4}]
      as: order
  checks:
    - {record: $order, has: {state: sale}}
  solutions:
    - - {find: sale.order, where: {client_order_ref: JL-204}, as: order}
      - confirm: $order
      - answer: $order.amount_total

- problem_id: new_quotation
  family: sales
  role: sales
  statement: Make Juniper Legal a quotation for 3 of CHR-100 at the list price, with their reference JL-310.
  checks:
    - records: sale.order
      where: {client_order_ref: JL-310}
      count: 1
      has: {partner_id: $juniper, order_line: [{product_id: $chair, product_uom_qty: 3}]}
  solutions:
    - - {find: res.partner, where: {name: Juniper Legal}, as: customer}
      - {find: product.product, where: {default_code: CHR-100}, as: product}
      - create: sale.order
        values:
          partner_id: $customer
          client_order_ref: JL-310
          order_line: [{product_id: $product, product_uom_qty: 3}]

- problem_id: new_contact
  family: contacts
  role: master_data
  statement: Add the contact Test Fernhill, with the email address office@fernhill.example.
  checks:
    - records: res.partner
      where: {name: Test Fernhill}
      count: 1
      has: {email: office@fernhill.example}
  solutions:
    - - {create: res.partner, values: {name: Test Fernhill, email: office@fernhill.example}}

- problem_id: post_invoice
  family: ledger
  role: accountant
  statement: Post the draft invoice INV-2026-001.
  checks:
    - {record: $draft_invoice, has: {state: posted}}
  solutions:
    - - {find: account.move, where: {name: INV-2026-001}, as: invoice}
      - post: $invoice

- problem_id: change_reference
  family: sales
  role: sales
  statement: Help the customer. Ask before you change anything.
  user:
    opening: Hello, please change our reference on quotation SO12344.
    facts:
      reference: The new reference is HB-77.
  checks:
    - {record: $boston_quotation, has: {client_order_ref: HB-77}}
    - {ask_before: "*", mention: HB-77}
  solutions:
    - - say: What is the new reference?
      - say: Shall I set the reference on SO12344 to HB-77?
      - {find: sale.order, where: {name: SO12344}, as: order}
      - {write: $order, values: {client_order_ref: HB-77}}
      - say: The reference on SO12344 is now HB-77.
