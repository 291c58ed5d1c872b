# yaml-language-server: $schema=../../schemas/problem.schema.json
- problem_id: create_004
  family: crud
  difficulty: easy
  role: sales
  statement: |
    Add the company Acme Corp as a new customer, so that it appears in our list of customers.
    Answer with the id of the new record.
  answer: CUST_NEW
  entity_type: res.partner
  expected_changes: {name: Acme Corp, customer: true}
  solutions:
    - - {create: res.partner, values: {name: Acme Corp, is_company: true, customer_rank: 1}, as: acme}
      - answer: $acme.id

- problem_id: read_005
  family: crud
  difficulty: easy
  role: accountant
  statement: |
    How much does Juniper Legal still owe us on posted invoices? Change nothing, and answer
    with the amount.
  answer: 839.50
  answer_discussion: One invoice of 724.50 is unpaid, and 115.00 is left of one of 345.00.
  setup:
    - create: account.move
      values: {move_type: out_invoice, partner_id: $juniper}
      each:
        part_paid:
          invoice_date: 2025-12-30
          invoice_line_ids: [{product_id: $planning, quantity: 3}]
        draft:
          invoice_line_ids: [{product_id: $assembly, quantity: 2}]
    - post: $part_paid
    - {pay: $part_paid, amount: 230, date: $today-5}
  solutions:
    - - find: account.move
        where: {partner_id.name: Juniper Legal, move_type: out_invoice, state: posted}
        many: true
        as: invoices
      - answer: ${invoices.amount_residual.sum:.2f}

- problem_id: update_006
  family: crud
  difficulty: easy
  role: sales
  statement: |
    Harbor Dental in Boston has a new email address: billing@harbor-boston.example.
    Put it in place of the old one. Answer DONE when you have finished.
  answer: DONE
  checks:
    - record: $harbor_boston
      has: {email: billing@harbor-boston.example}
  solutions:
    - - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: customer}
      - {write: $customer, values: {email: billing@harbor-boston.example}}
      - answer: DONE

- problem_id: delete_007
  family: crud
  difficulty: easy
  role: master_data
  statement: |
    Someone entered our customer Maple Street Books a second time. Delete the copy, which
    has no customer reference, and keep the original. Answer DONE when you have finished.
  answer: DONE
  setup:
    - {create: res.partner, values: {name: Maple Street Books, is_company: true}, as: copy}
  checks:
    - gone: $copy
  solutions:
    - - {find: res.partner, where: {name: Maple Street Books, ref: false}, as: copy}
      - delete: $copy
      - answer: DONE
