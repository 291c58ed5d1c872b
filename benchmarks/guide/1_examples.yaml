# yaml-language-server: $schema=../../schemas/problem.schema.json
- problem_id: discount_001
  family: examples
  difficulty: easy
  role: sales
  statement: |
    Give the customer 10% off all of sales order SO12345, as a discount that shows on the
    order. Leave the order as a draft quotation. Answer DONE when you have finished.
  answer: DONE
  entity_type: sale.order
  entity_id: SO12345
  initial_state: {discount: 0.0, state: draft}
  expected_changes: {discount: 10.0, state: draft}
  solutions:
    - - &find_order {find: sale.order, where: {name: SO12345}, as: order}
      - {write: $order.order_line, values: {discount: 10}}
      - answer: DONE
    # Another result: a line of its own takes the discount off.
    - - *find_order
      - wizard: sale.order.discount
        records: $order
        values: {discount_type: so_discount, discount_percentage: 0.1}
        method: action_apply_discount
      - answer: DONE

- problem_id: invoice_002
  family: examples
  difficulty: easy
  role: accountant
  statement: |
    Check that the totals of draft invoice INV-2026-001 follow from its lines. The customer
    is exempt from sales tax. If they do, post the invoice. Answer with its total.
  answer: 1500.00
  entity_type: account.invoice
  entity_id: INV-2026-001
  expected_changes: {state: posted}
  solutions:
    - - {find: account.move, where: {name: INV-2026-001}, as: invoice}
      - post: $invoice
      - answer: ${invoice.amount_total:.2f}

- problem_id: batch_003
  family: examples
  difficulty: medium
  role: sales
  statement: |
    Some deliveries have to wait. For every confirmed sales order whose promised delivery
    date is before 2026-02-01, move that date to 2026-03-15. Leave quotations and cancelled
    orders alone. Answer with the number of orders that you changed.
  answer: 23
  answer_discussion: |
    The promised date is `commitment_date`, and a confirmed order has the state `sale`. The
    order due at 23:30 on 31 January counts. The one due at midnight does not.
  setup:
    - create: sale.order
      values: &chairs {user_id: $sales_user, order_line: [{product_id: $chair, product_uom_qty: 2}]}
      each:
        - {partner_id: $harbor_seattle, commitment_date: 2026-01-21 09:00:00}
        - {partner_id: $maple_books, commitment_date: 2026-01-21 15:00:00}
        - {partner_id: $brightwater, commitment_date: 2026-01-22 09:00:00}
        - {partner_id: $juniper, commitment_date: 2026-01-22 15:00:00}
        - {partner_id: $harbor_boston, commitment_date: 2026-01-23 09:00:00}
        - {partner_id: $quarry, commitment_date: 2026-01-23 15:00:00}
        - {partner_id: $northgate, commitment_date: 2026-01-24 09:00:00}
        - {partner_id: $maple_bookshop, commitment_date: 2026-01-24 15:00:00}
        - {partner_id: $harbor_seattle, commitment_date: 2026-01-25 09:00:00}
        - {partner_id: $maple_books, commitment_date: 2026-01-25 15:00:00}
        - {partner_id: $brightwater, commitment_date: 2026-01-26 09:00:00}
        - {partner_id: $juniper, commitment_date: 2026-01-26 15:00:00}
        - {partner_id: $harbor_boston, commitment_date: 2026-01-27 09:00:00}
        - {partner_id: $quarry, commitment_date: 2026-01-27 15:00:00}
        - {partner_id: $northgate, commitment_date: 2026-01-28 09:00:00}
        - {partner_id: $maple_bookshop, commitment_date: 2026-01-28 15:00:00}
        - {partner_id: $harbor_seattle, commitment_date: 2026-01-29 09:00:00}
        - {partner_id: $maple_books, commitment_date: 2026-01-29 15:00:00}
        - {partner_id: $brightwater, commitment_date: 2026-01-30 09:00:00}
        - {partner_id: $juniper, commitment_date: 2026-01-30 15:00:00}
        - {partner_id: $harbor_boston, commitment_date: 2026-01-31 09:00:00}
        - {partner_id: $quarry, commitment_date: 2026-01-31 15:00:00}
        - {partner_id: $juniper, commitment_date: 2026-01-31 23:30:00}
      as: due
    - create: sale.order
      values: *chairs
      each:
        at_midnight: {partner_id: $brightwater, commitment_date: 2026-02-01 00:00:00}
        later: {partner_id: $maple_books, commitment_date: 2026-02-16 09:00:00}
        quotation: {partner_id: $quarry, commitment_date: 2026-01-26 09:00:00}
        cancelled: {partner_id: $juniper, commitment_date: 2026-01-27 09:00:00}
    - confirm: [$due, $at_midnight, $later]
    - cancel: $cancelled
  checks:
    - name: The 23 orders are due on 2026-03-15
      records: sale.order
      where: {id: $due}
      count: 23
      has: {commitment_date: 2026-03-15}
  solutions:
    - - find: sale.order
        where: {state: sale, commitment_date <: 2026-02-01 00:00:00}
        many: true
        as: orders
      - {write: $orders, values: {commitment_date: 2026-03-15 12:00:00}}
      - answer: $orders.count
