# yaml-language-server: $schema=problem.schema.json
problem_id: confirm_quotation
role: sales
difficulty: easy
statement: |
  Juniper Legal accepted our quotation for their request JL-204, but wants 6 chairs
  instead of 4. Change it and confirm it. Answer with the order's total, tax included.
answer: 828.00

# Played by the administrator. $juniper and $chair are records of the fixture.
setup:
  - create: sale.order
    values:
      partner_id: $juniper
      client_order_ref: JL-204
      order_line: [{product_id: $chair, product_uom_qty: 4}]
    as: order

# What the work is. The rest must have the solution's effect, and any other change is damage.
checks:
  - record: $order
    has: {state: sale, order_line.product_uom_qty: 6}

# Played as the problem's role, knowing only what the statement says.
solutions:
  - - find: sale.order
      where: {client_order_ref: JL-204}
      as: order
    - write: $order.order_line
      values: {product_uom_qty: 6}
    - confirm: $order
    - answer: $order.amount_total
