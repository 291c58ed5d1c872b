# All records are test data.
- problem_id: note
  role: master_data
  statement: Set the reference of Juniper Legal to JL-7.
  solutions:
    - - {find: res.partner.bank, many: true, as: needless}
      - {find: res.partner, where: {name: Juniper Legal}, as: customer}
      - {write: $customer, values: {ref: JL-7}}

- problem_id: post
  role: clerk
  statement: Post the draft invoice with the reference T-1.
  setup:
    - create: account.move
      values:
        {move_type: out_invoice, partner_id: $juniper, ref: T-1,
         invoice_line_ids: [{name: Advice, price_unit: 500}]}
  solutions:
    - - {find: account.move, where: {ref: T-1}, as: invoice}
      - post: $invoice

- problem_id: second_company
  role: clerk
  today: 2026-02-03
  statement: In Zweite GmbH, make a quotation for Juniper Legal, with no lines.
  setup:
    - {create: res.company, values: {name: Zweite GmbH}, as: zweite}
    - {write: $clerk_user, values: {company_ids: [$company, $zweite]}}
  solutions:
    - - {create: sale.order, company: Zweite GmbH, values: {partner_id: $ref(fixture.juniper)}}

- problem_id: next_day
  role: master_data
  statement: Tomorrow, Juniper Legal gets a new reference. Answer with it.
  answer: JL-8
  schedule:
    days: 2
    events:
      - {name: renamed, day: 2, steps: [{write: $juniper, values: {ref: JL-8}}]}
  solutions:
    - - wait: {days: 1}
      - {find: res.partner, where: {name: Juniper Legal}, as: customer}
      - answer: $customer.ref

- problem_id: as_admin
  role: admin
  statement: Set the reference of Juniper Legal to JL-9.
  solutions:
    - - {write: $ref(fixture.juniper), values: {ref: JL-9}}
