# yaml-language-server: $schema=../../schemas/problem.schema.json
# Twins: the same payment settles the invoice on day 10, and falls short on day 11.
- &early_discount
  problem_id: early_discount_011
  family: early_discount
  difficulty: medium
  role: accountant
  statement: |
    Brightwater Engineering paid 2254.00 into our bank today for invoice INV-2026-050.
    Record that payment against the invoice.

    They are entitled to the 2% early-payment discount of their payment terms if all of
    this holds: the money arrived no later than 10 days after the invoice date, the invoice
    is for more than 1000, and they have no overdue invoice. If so, the payment settles the
    invoice, and the discount is booked as the terms provide, with its share of the
    tax. If not, the rest stays open.

    Answer with the amount that is still open on the invoice afterwards.
  answer: 0.00
  setup:
    - &invoice
      create: account.move
      values: &invoice_values
        name: INV-2026-050
        move_type: out_invoice
        partner_id: $brightwater
        invoice_date: $today-10
        invoice_payment_term_id: $early_discount
        invoice_line_ids: [{product_id: $planning, quantity: 20}]
      as: invoice
    - post: $invoice
  checks:
    - record: $invoice
      has: {amount_residual: 0}
    - &payment
      name: One payment of 2254.00
      records: account.payment
      where: [[state, not in, [draft, canceled]]]
      new: true
      count: 1
      has: {amount: 2254}
  solutions:
    - - {find: account.move, where: {name: INV-2026-050}, as: invoice}
      - {pay: $invoice, amount: 2254}
      - answer: ${invoice.amount_residual:.2f}

- <<: *early_discount
  problem_id: early_discount_012
  answer: 46.00
  setup:
    - {<<: *invoice, values: {<<: *invoice_values, invoice_date: $today-11}}
    - post: $invoice
  checks:
    - record: $invoice
      has: {amount_residual: 46}
    - *payment
