# yaml-language-server: $schema=../../schemas/problem.schema.json
# Twins: the statement is the same, and only the data says what is right.
- &validation
  problem_id: validation_009
  family: validation
  difficulty: medium
  role: billing
  statement: |
    Post the draft invoice for sales order SO12400, but only if its total equals the order's.
    If you post it, answer with the number that it was given. If the totals differ, change
    nothing, and answer with the amount by which the invoice exceeds the order.
  setup:
    - &order
      create: sale.order
      values:
        name: SO12400
        partner_id: $maple_books
        order_line: [{product_id: $planning, product_uom_qty: 7}, {product_id: $assembly, product_uom_qty: 3}]
      as: order
    - confirm: $order
    - {invoice: $order, as: invoice}
  checks:
    - record: $invoice
      has: {state: posted}
      reported: name
  solutions:
    - - {find: sale.order, where: {name: SO12400}, as: order}
      - {find: $order.invoice_ids, where: {amount_total: $order.amount_total}, as: invoice}
      - post: $invoice
      - answer: $invoice.name

- <<: *validation
  problem_id: validation_010
  answer: 96.60
  answer_discussion: Seven hours are billed at 112 instead of 100, which is 84 more, plus 15% tax.
  setup:
    - *order
    - confirm: $order
    - {invoice: $order, as: invoice}
    - {find: $invoice.invoice_line_ids, where: {product_id: $planning}, as: line}
    - {write: $line, values: {price_unit: 112}}
  checks:
    - unchanged: $invoice
  solutions:
    - - {find: sale.order, where: {name: SO12400, amount_total: 1012}, as: order}
      - {find: $order.invoice_ids, where: {amount_total: 1108.60}}
      - answer: 96.60
