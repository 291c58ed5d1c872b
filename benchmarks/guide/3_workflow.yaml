# yaml-language-server: $schema=../../schemas/problem.schema.json
problem_id: workflow_008
family: workflow
difficulty: medium
role: service
statement: |
  Harbor Dental has accepted quotation SO12344. See it through: confirm it, deliver all of
  it, and post an invoice for all of it. Do not send anything to the customer. Answer with
  the number of the invoice.
entity_type: sale.order
entity_id: SO12344
initial_state: {state: draft}
checks:
  - record: $entity
    has: {state: sale, delivery_status: full}
  - name: One posted invoice of 609.50
    records: account.move
    where: {move_type: out_invoice, state: posted}
    new: true
    count: 1
    has: {amount_total: 609.50}
    reported: name
solutions:
  - - {find: sale.order, where: {name: SO12344}, as: order}
    - confirm: $order
    - deliver: $order
    - {invoice: $order, posted: true, as: invoice}
    - answer: $invoice.name
