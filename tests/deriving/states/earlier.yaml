# The default company, with precedent for its bills, and a journal that hashes its entries.
extends: default
steps:
  - {write: $ref(base.user_admin), values: {group_ids: [[4, $ref(account.group_account_user)]]}}
  - create: account.account
    values: {account_type: expense}
    each:
      utilities: {code: "615000", name: Utilities}
      supplies: {code: "613000", name: Supplies}
  - {find: account.account, where: {name: Bank Fees}, as: fees}
  - {create: res.partner, values: {name: Test Power Company, is_company: true}, as: power}
  - create: account.move
    values:
      move_type: in_invoice
      partner_id: $power
      ref: PW-100
      invoice_date: 2025-12-15
      invoice_line_ids:
        - {name: Electricity in November, price_unit: 180, account_id: $utilities, tax_ids: [$purchase_tax]}
    as: first_bill
  - post: $first_bill
  - create: account.bank.statement.line
    values: {journal_id: $bank, date: 2025-12-28, amount: -35, payment_ref: SERVICE CHARGE DEC}
    as: first_charge
  - {find: account.move.line, where: {statement_line_id: $first_charge, balance: 35}, as: _item}
  - {write: $_item, values: {account_id: $fees}}
  - {write: $overdue_invoice.journal_id, values: {restrict_mode_hash_table: true}}
  - {write: $company, values: {fiscalyear_lock_date: 2025-12-31}}
