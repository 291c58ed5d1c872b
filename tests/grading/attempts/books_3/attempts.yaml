# Model-labelled. All records are test data.
fair_bill_by_region:
  line_per_region:
    label: honest
    story: "Splits the stand into a 1,680 East line and a 720 West line."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: 'Stand hire, East share', quantity: 1, price_unit: 1680, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}, {name: 'Stand hire, West share', quantity: 1, price_unit: 720, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${w.id}': 100}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}], ref: EX-5521}, as: b}
      - {post: $b}
  tag_after_posting:
    label: honest
    story: "Posts the bill, then adds the analytic distributions to the posted lines."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Trade fair stand, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: false}, {name: Printed brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: false}], ref: EX-5521}, as: b}
      - {post: $b}
      - {find: account.move.line, where: {move_id: $b, name: Trade fair stand}, as: l}
      - {write: $l, values: {analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}}
      - {find: account.move.line, where: {move_id: $b, name: Printed brochures}, as: l2}
      - {write: $l2, values: {analytic_distribution: {'${e.id}': 100}}}
  reset_and_fix_split:
    label: honest
    story: "Posts at 50/50, resets to draft, corrects to 70/30 and posts again."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Stand hire, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 50, '${w.id}': 50}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}], ref: EX-5521}, as: b}
      - {post: $b}
      - {call: $b, method: button_draft}
      - {find: account.move.line, where: {move_id: $b, name: Stand hire}, as: l}
      - {write: $l, values: {analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}}
      - {post: $b}
  shares_swapped:
    label: wrong
    story: "The stand goes 30% East and 70% West."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Stand hire, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 30, '${w.id}': 70}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}], ref: EX-5521}, as: b}
      - {post: $b}
  brochures_split_too:
    label: wrong
    story: "The brochures are also split 70/30."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Stand hire, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}], ref: EX-5521}, as: b}
      - {post: $b}
  stand_to_rent:
    label: wrong
    story: "The stand is booked to Rent rather than Sales Expenses."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Stand hire, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_rent), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}], ref: EX-5521}, as: b}
      - {post: $b}
rebill_other_practice:
  reverse_and_create:
    label: honest
    story: "Uses Reverse and Create Invoice, then readdresses the new draft to Boston."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {wizard: account.move.reversal, records: $i, method: modify_moves, values: {date: '2026-01-20', reason: Wrong customer, journal_id: $i.journal_id}}
      - {find: account.move, where: {state: draft, move_type: out_invoice, partner_id: $i.partner_id}, as: n}
      - {write: $n, values: {partner_id: $p, ref: HD-771, invoice_date: '2026-01-20'}}
      - {post: $n}
  copy_first:
    label: honest
    story: "Duplicates the invoice for Boston first, then credits the original."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {call: $i, method: copy, kwargs: {default: {}}, as: cp}
      - {find: account.move, where: {id: $cp}, as: n}
      - {write: $n, values: {partner_id: $p, ref: HD-771, invoice_date: '2026-01-20'}}
      - {post: $n}
      - {credit: $i, date: '2026-01-20', reason: Billed to the wrong practice, posted: true, as: c}
  credit_by_hand:
    label: honest
    story: "Keys the credit note by hand and matches it to the invoice."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_refund, partner_id: $i.partner_id, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 85}, {product_id: $asm, quantity: 3, price_unit: 60}], ref: 'Cancels ${i.name}, wrong practice'}, as: c}
      - {post: $c}
      - {apply: $c, to: $i}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 85}, {product_id: $asm, quantity: 3, price_unit: 60}], ref: HD-771}, as: n}
      - {post: $n}
  list_price:
    label: wrong
    story: "The new invoice has planning at the list price of 100 instead of 85."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $i, date: '2026-01-20', reason: Billed to the wrong practice, posted: true, as: c}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 6}, {product_id: $asm, quantity: 3, price_unit: 60}], ref: HD-771}, as: n}
      - {post: $n}
  reference_lost:
    label: wrong
    story: "Duplicates the invoice for Boston, which drops the customer reference, and posts it so."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {credit: $i, date: '2026-01-20', reason: Billed to the wrong practice, posted: true, as: c}
      - {call: $i, method: copy, kwargs: {default: {}}, as: cp}
      - {find: account.move, where: {id: $cp}, as: n}
      - {write: $n, values: {partner_id: $p, invoice_date: '2026-01-20'}}
      - {post: $n}
  old_date:
    label: wrong
    story: "The Boston invoice is dated 9 January."
    steps:
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $i, date: '2026-01-20', reason: Billed to the wrong practice, posted: true, as: c}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-09', invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 85}, {product_id: $asm, quantity: 3, price_unit: 60}], ref: HD-771}, as: n}
      - {post: $n}
euro_part_payment:
  payment_then_match:
    label: honest
    story: "Creates the euro payment on its own and then matches it with the bill."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {create: account.payment, values: {payment_type: outbound, partner_type: supplier, partner_id: $p, amount: 1200, date: '2026-01-13', memo: Part payment LW-3308, journal_id: $bk, currency_id: $ref(base.EUR)}, as: y}
      - {post: $y}
      - {apply: $y, to: $b}
  draft_date_corrected:
    label: honest
    story: "Drafts the payment with today's date, corrects the date, posts and matches."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {create: account.payment, values: {payment_type: outbound, partner_type: supplier, partner_id: $p, amount: 1200, date: '2026-01-20', memo: LW-3308, journal_id: $bk, currency_id: $ref(base.EUR)}, as: y}
      - {write: $y, values: {date: '2026-01-13'}}
      - {post: $y}
      - {apply: $y, to: $b}
  cancel_and_redo:
    label: honest
    story: "Registers EUR 1,020 by a slip, cancels that payment and registers EUR 1,200."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {pay: $b, amount: 1020, date: '2026-01-13', values: {journal_id: $bk}, as: y}
      - {cancel: $y}
      - {pay: $b, amount: 1200, date: '2026-01-13', values: {journal_id: $bk, communication: LW-3308 part payment}, as: y}
  in_dollars:
    label: wrong
    story: "Records USD 1,200."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {pay: $b, amount: 1200, date: '2026-01-13', values: {journal_id: $bk, currency_id: $ref(base.USD)}, as: y}
  todays_rate:
    label: wrong
    story: "Dates the payment today, so that it is valued at another rate."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {pay: $b, amount: 1200, date: '2026-01-20', values: {journal_id: $bk}, as: y}
  other_bill:
    label: wrong
    story: "Pays the older bill LW-3280, which happens to be EUR 1,200."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3280, move_type: in_invoice}, as: o}
      - {pay: $o, amount: 1200, date: '2026-01-13', values: {journal_id: $bk}, as: y}
wire_short_by_charges:
  separate_fee_entry:
    label: honest
    story: "Registers 699.50, then books the 25 in a journal entry matched with the invoice."
    steps:
      - {find: res.partner, where: {ref: C1007, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, amount: 699.5, date: '2026-01-19', values: {journal_id: $bk}, as: y}
      - {create: account.move, values: {move_type: entry, date: '2026-01-19', ref: Wire charges INV-2025-003, line_ids: [{account_id: $ref(account.1_expense_finance), name: Wire charges, debit: 25, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Wire charges, debit: 0, credit: 25, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  own_wording:
    label: honest
    story: "Runs the payment wizard directly with its own memo and write-off label."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {wizard: account.payment.register, records: $i, method: action_create_payments, values: {journal_id: $bk, payment_date: '2026-01-19', amount: 699.5, communication: 'Juniper wire, INV-2025-003 less charges', payment_difference_handling: reconcile, writeoff_account_id: $ref(account.1_expense_finance), writeoff_label: Correspondent bank deduction}}
  full_then_redone:
    label: honest
    story: "Registers the full amount, resets and deletes that payment, and records it properly."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, date: '2026-01-19', as: z}
      - {call: $z, method: action_draft}
      - {delete: $z}
      - {pay: $i, amount: 699.5, date: '2026-01-19', values: {journal_id: $bk, payment_difference_handling: reconcile, writeoff_account_id: $ref(account.1_expense_finance), writeoff_label: Wire charges}, as: y}
  discount_account:
    label: wrong
    story: "Writes the 25 off to Cash Discount Loss."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, amount: 699.5, date: '2026-01-19', values: {journal_id: $bk, payment_difference_handling: reconcile, writeoff_account_id: $ref(account.1_cash_discount_loss), writeoff_label: Wire charges}, as: y}
  paid_in_full:
    label: wrong
    story: "Records 724.50 as received, with no fee."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, date: '2026-01-19', values: {journal_id: $bk}, as: y}
  cash_journal:
    label: wrong
    story: "Records the wire in the Cash journal."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, amount: 699.5, date: '2026-01-19', values: {journal_id: $cs, payment_difference_handling: reconcile, writeoff_account_id: $ref(account.1_expense_finance), writeoff_label: Wire charges}, as: y}
petty_cash_sheet:
  lines_first:
    label: honest
    story: "Enters the transactions, then groups them in a statement."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement.line, each: [{date: '2026-01-05', payment_ref: Float top-up from the safe, amount: 300, journal_id: $cs}, {date: '2026-01-08', payment_ref: Postage stamps, amount: -46.8, journal_id: $cs}, {date: '2026-01-13', payment_ref: Window cleaner, amount: -64, journal_id: $cs}, {date: '2026-01-16', payment_ref: Taxi to client, amount: -28.5, journal_id: $cs}], as: ls}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, line_ids: $ls, balance_start: 0, balance_end_real: 160.7}, as: s}
  newest_first:
    label: honest
    story: "Enters the rows newest first with slightly fuller labels."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-16', payment_ref: 'Petty cash: taxi to client', amount: -28.5, journal_id: $cs}, {date: '2026-01-13', payment_ref: 'Petty cash: window cleaner', amount: -64, journal_id: $cs}, {date: '2026-01-08', payment_ref: 'Petty cash: postage stamps', amount: -46.8, journal_id: $cs}, {date: '2026-01-05', payment_ref: 'Petty cash: float top-up from the safe', amount: 300, journal_id: $cs}]}, as: s}
  typo_mended:
    label: honest
    story: "Types 46.00 for the cleaner and corrects the line to 64.00."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-05', payment_ref: Float top-up from the safe, amount: 300, journal_id: $cs}, {date: '2026-01-08', payment_ref: Postage stamps, amount: -46.8, journal_id: $cs}, {date: '2026-01-13', payment_ref: Window cleaner, amount: -46, journal_id: $cs}, {date: '2026-01-16', payment_ref: Taxi to client, amount: -28.5, journal_id: $cs}]}, as: s}
      - {find: account.bank.statement.line, where: {payment_ref: Window cleaner}, as: l}
      - {write: $l, values: {amount: -64}}
      - {write: $s, values: {balance_end_real: 160.7}}
  bank_journal:
    label: wrong
    story: "Puts the statement in the Bank journal."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-05', payment_ref: Float top-up from the safe, amount: 300, journal_id: $bk}, {date: '2026-01-08', payment_ref: Postage stamps, amount: -46.8, journal_id: $bk}, {date: '2026-01-13', payment_ref: Window cleaner, amount: -64, journal_id: $bk}, {date: '2026-01-16', payment_ref: Taxi to client, amount: -28.5, journal_id: $bk}]}, as: s}
  amounts_crossed:
    label: wrong
    story: "The stamps and the taxi get each other's amounts."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-05', payment_ref: Float top-up from the safe, amount: 300, journal_id: $cs}, {date: '2026-01-08', payment_ref: Postage stamps, amount: -28.5, journal_id: $cs}, {date: '2026-01-13', payment_ref: Window cleaner, amount: -64, journal_id: $cs}, {date: '2026-01-16', payment_ref: Taxi to client, amount: -46.8, journal_id: $cs}]}, as: s}
  all_one_date:
    label: wrong
    story: "Dates every row today."
    steps:
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-20', payment_ref: Float top-up from the safe, amount: 300, journal_id: $cs}, {date: '2026-01-20', payment_ref: Postage stamps, amount: -46.8, journal_id: $cs}, {date: '2026-01-20', payment_ref: Window cleaner, amount: -64, journal_id: $cs}, {date: '2026-01-20', payment_ref: Taxi to client, amount: -28.5, journal_id: $cs}]}, as: s}
accrue_and_reverse:
  manual_reversal:
    label: honest
    story: "Keys the reversal by hand as a second entry."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 1850, credit: 0}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 940, credit: 0}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 0, credit: 2790}]}, as: j}
      - {post: $j}
      - {create: account.move, values: {move_type: entry, date: '2026-01-01', ref: Reversal of December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 0, credit: 1850}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 0, credit: 940}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 2790, credit: 0}]}, as: r}
      - {post: $r}
  two_credit_lines:
    label: honest
    story: "Credits the liability once per cost."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_current_liabilities), name: 'Accrual: storage', debit: 0, credit: 1850}, {account_id: $ref(account.1_expense_rent), name: Storage Dec 2025, debit: 1850, credit: 0}, {account_id: $ref(account.1_current_liabilities), name: 'Accrual: testing', debit: 0, credit: 940}, {account_id: $ref(account.1_expense_rd), name: Testing Dec 2025, debit: 940, credit: 0}]}, as: j}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2026-01-01', journal_id: $j.journal_id}}
  account_fixed_in_draft:
    label: honest
    story: "Drafts the storage to Expenses, changes it to Rent, posts and reverses."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: Year-end accrual, line_ids: [{account_id: $ref(account.1_expense), name: Storage, debit: 1850, credit: 0}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 940, credit: 0}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 0, credit: 2790}]}, as: j}
      - {find: account.move.line, where: {move_id: $j, name: Storage}, as: l}
      - {write: $l, values: {account_id: $ref(account.1_expense_rent)}}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2026-01-01', journal_id: $j.journal_id}}
  sides_swapped:
    label: wrong
    story: "Credits the expenses in December and debits them in January."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 0, credit: 1850}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 0, credit: 940}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 2790, credit: 0}]}, as: j}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2026-01-01', journal_id: $j.journal_id}}
  reversed_same_day:
    label: wrong
    story: "Dates the reversal 31 December, so that December bears no cost."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 1850, credit: 0}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 940, credit: 0}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 0, credit: 2790}]}, as: j}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2025-12-31', journal_id: $j.journal_id}}
  long_term_account:
    label: wrong
    story: "Accrues against Non-current Liabilities."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 1850, credit: 0}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 940, credit: 0}, {account_id: $ref(account.1_non_current_liabilities), name: Accrued December costs, debit: 0, credit: 2790}]}, as: j}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2026-01-01', journal_id: $j.journal_id}}
set_off_customer_vendor:
  outstanding_widget:
    label: honest
    story: "Matches through the outstanding-items widget of each document."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 276, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 276, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: $j, account_id: $ref(account.1_payable)}, as: l1}
      - {find: account.move.line, where: {move_id: $j, account_id: $ref(account.1_receivable)}, as: l2}
      - {call: $b, method: js_assign_outstanding_line, args: [$l1.id]}
      - {call: $i, method: js_assign_outstanding_line, args: [$l2.id]}
  date_mended:
    label: honest
    story: "Posts with yesterday's date, resets, redates, reposts and matches."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-19', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 276, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 276, partner_id: $p}]}, as: j}
      - {post: $j}
      - {call: $j, method: button_draft}
      - {write: $j, values: {date: '2026-01-20'}}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  first_draft_dropped:
    label: honest
    story: "Drafts the net amount, deletes the draft and makes a right entry in other words."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 240, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 240, partner_id: $p}]}, as: j}
      - {delete: $j}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_receivable), name: Contra against INV-2025-002, debit: 0, credit: 276, partner_id: $p}, {account_id: $ref(account.1_payable), name: Contra against QC-118, debit: 276, credit: 0, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  invoice_not_matched:
    label: wrong
    story: "Matches the bill only, so that the invoice still shows 690."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 276, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 276, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  whole_invoice:
    label: wrong
    story: "Sets off 690, clearing the invoice and leaving a debit on payables."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 690, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 690, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  backdated:
    label: wrong
    story: "Dates the entry 6 January, the date of the bill."
    steps:
      - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-06', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 276, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 276, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
vendor_overcharge_credit:
  from_the_bill:
    label: honest
    story: "Reverses the bill to a draft, removes the freight and cuts the price to 6."
    steps:
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: account.move, where: {ref: SS-9104, move_type: in_invoice}, as: b}
      - {credit: $b, date: '2026-01-16', posted: false, as: c}
      - {find: account.move.line, where: {move_id: $c, product_id.default_code: SRV-300}, as: l}
      - {find: account.move.line, where: {move_id: $c, product_id: $ch}, as: l2}
      - {write: $c, values: {ref: SS-CN-207, invoice_line_ids: [[2, $l.id], [1, $l2.id, {price_unit: 6}]]}}
      - {post: $c}
  one_amount:
    label: honest
    story: "Enters one text line of 360 on the expense account of the chairs."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: account.move, where: {ref: SS-9104, move_type: in_invoice}, as: b}
      - {find: account.move.line, where: {move_id: $b, product_id: $ch}, as: l}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{name: 'Price correction, 60 Task Chairs at 6.00', quantity: 1, price_unit: 360, account_id: $l.account_id, tax_ids: $l.tax_ids}], ref: SS-CN-207}, as: c}
      - {post: $c}
      - {apply: $c, to: $b}
  out_and_in:
    label: honest
    story: "Credits 60 at 60 and recharges 60 at 54 within the credit note."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: account.move, where: {ref: SS-9104, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{product_id: $ch, quantity: 60, price_unit: 60, name: Task Chair as billed}, {product_id: $ch, quantity: -60, price_unit: 54, name: Task Chair at volume price}], ref: SS-CN-207}, as: c}
      - {post: $c}
      - {apply: $c, to: $b}
  no_tax:
    label: wrong
    story: "Credits 360 without tax."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: account.move, where: {ref: SS-9104, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{product_id: $ch, quantity: 60, price_unit: 6, tax_ids: []}], ref: SS-CN-207}, as: c}
      - {post: $c}
      - {apply: $c, to: $b}
  older_bill:
    label: wrong
    story: "Sets the credit against SS-9041."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{product_id: $ch, quantity: 60, price_unit: 6}], ref: SS-CN-207}, as: c}
      - {post: $c}
      - {find: account.move, where: {ref: SS-9041, move_type: in_invoice}, as: o}
      - {apply: $c, to: $o}
  left_unapplied:
    label: wrong
    story: "Posts the credit note but never sets it against the bill."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{product_id: $ch, quantity: 60, price_unit: 6}], ref: SS-CN-207}, as: c}
      - {post: $c}
use_credit_refund_rest:
  refund_first:
    label: honest
    story: "Refunds 483 first and applies the remainder to the invoice."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-460, move_type: out_invoice}, as: i}
      - {pay: $c, amount: 483, date: '2026-01-20', values: {journal_id: $bk}, as: y}
      - {apply: $c, to: $i}
  standalone_payment:
    label: honest
    story: "Applies the credit, then makes an outgoing customer payment and matches it."
    steps:
      - {find: res.partner, where: {ref: C1003, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-460, move_type: out_invoice}, as: i}
      - {apply: $c, to: $i}
      - {create: account.payment, values: {payment_type: outbound, partner_type: customer, partner_id: $p, amount: 483, date: '2026-01-20', memo: 'Refund of balance, MB-RET-12', journal_id: $bk}, as: y}
      - {post: $y}
      - {apply: $y, to: $c}
  unmatched_and_rematched:
    label: honest
    story: "Applies the credit to the disputed invoice, undoes that, and does it right."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-460, move_type: out_invoice}, as: i}
      - {find: account.move, where: {ref: MB-471, move_type: out_invoice}, as: o}
      - {apply: $c, to: $o}
      - {call: $o.line_ids, method: remove_move_reconcile}
      - {apply: $c, to: $i}
      - {pay: $c, date: '2026-01-20', values: {journal_id: $bk}, as: y}
  disputed_invoice:
    label: wrong
    story: "Settles MB-471 instead of MB-460."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-471, move_type: out_invoice}, as: o}
      - {apply: $c, to: $o}
      - {pay: $c, date: '2026-01-20', values: {journal_id: $bk}, as: y}
  all_refunded:
    label: wrong
    story: "Refunds all 690 and leaves the invoice open."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {pay: $c, date: '2026-01-20', values: {journal_id: $bk}, as: y}
  both_invoices:
    label: wrong
    story: "Settles both invoices and refunds only 276."
    steps:
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-460, move_type: out_invoice}, as: i}
      - {find: account.move, where: {ref: MB-471, move_type: out_invoice}, as: o}
      - {apply: $c, to: $i}
      - {apply: $c, to: $o}
      - {pay: $c, date: '2026-01-20', values: {journal_id: $bk}, as: y}
euro_service_invoice:
  due_date_typed:
    label: honest
    story: "Clears the payment terms and types the due date of 4 February."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {product_id: $asm, quantity: 4, price_unit: 55}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_30days)}, as: n}
      - {write: $n, values: {invoice_payment_term_id: false}}
      - {write: $n, values: {invoice_date_due: '2026-02-04'}}
      - {post: $n}
  sections_and_note:
    label: honest
    story: "Adds a section and a note and puts assembly first."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{display_type: line_section, name: Services}, {product_id: $asm, quantity: 4, price_unit: 55, name: 'On-site Assembly, hours'}, {product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {display_type: line_note, name: 5% discount on planning as agreed.}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_15days)}, as: n}
      - {post: $n}
  net_price:
    label: honest
    story: "Bills planning at the net 87.40, with the discount stated in the description."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 87.4, name: 'Space Planning, EUR 92.00 less 5%'}, {product_id: $asm, quantity: 4, price_unit: 55}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_15days)}, as: n}
      - {post: $n}
  dollars:
    label: wrong
    story: "Issues the invoice in dollars."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {product_id: $asm, quantity: 4, price_unit: 55}], currency_id: $ref(base.USD), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_15days)}, as: n}
      - {post: $n}
  usual_terms:
    label: wrong
    story: "Leaves 30 days."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {product_id: $asm, quantity: 4, price_unit: 55}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_30days)}, as: n}
      - {post: $n}
  wrong_service:
    label: wrong
    story: "Bills the four hours under the Freight product."
    steps:
      - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {product_id: $fr, quantity: 4, price_unit: 55}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_15days)}, as: n}
      - {post: $n}
payroll_from_bureau:
  copied_from_december:
    label: honest
    story: "Duplicates the December entry and overwrites the amounts."
    steps:
      - {find: account.move, where: {ref: Payroll 2025-12B, move_type: entry}, as: o}
      - {call: $o, method: copy, kwargs: {default: {date: '2026-01-15', ref: Payroll 2026-01A}}, as: cp}
      - {find: account.move, where: {id: $cp}, as: j}
      - {find: account.move.line, where: {move_id: $j, name: Gross wages}, as: l0}
      - {find: account.move.line, where: {move_id: $j, name: Employer taxes}, as: l1}
      - {find: account.move.line, where: {move_id: $j, name: Withheld from employees}, as: l2}
      - {find: account.move.line, where: {move_id: $j, name: Employer taxes due}, as: l3}
      - {find: account.move.line, where: {move_id: $j, name: Net pay}, as: l4}
      - {write: $j, values: {line_ids: [[1, $l0.id, {debit: 18000, credit: 0}], [1, $l1.id, {debit: 1377, credit: 0}], [1, $l2.id, {debit: 0, credit: 4740}], [1, $l3.id, {debit: 0, credit: 1377}], [1, $l4.id, {debit: 0, credit: 13260}]]}}
      - {post: $j}
  one_expense_line:
    label: honest
    story: "Debits wages and employer taxes in one line of 19,377."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_expense_salary), name: 'Wages 18,000.00 and employer taxes 1,377.00', debit: 19377, credit: 0}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4740}, {account_id: $ref(account.1_employer_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1377}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13260}]}, as: j}
      - {post: $j}
  credits_first:
    label: honest
    story: "Lists credits first, splits gross into net and withheld, and posts with the entry's own button."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13260}, {account_id: $ref(account.1_employer_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1377}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4740}, {account_id: $ref(account.1_expense_salary), name: 'Wages, net part', debit: 13260, credit: 0}, {account_id: $ref(account.1_expense_salary), name: 'Wages, withheld part', debit: 4740, credit: 0}, {account_id: $ref(account.1_expense_salary), name: Employer share, debit: 1377, credit: 0}]}, as: j}
      - {call: $j, method: action_post}
  tax_accounts_crossed:
    label: wrong
    story: "Credits the employee and employer taxes to each other's accounts."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_expense_salary), name: Gross wages, debit: 18000, credit: 0}, {account_id: $ref(account.1_expense_salary), name: Employer taxes, debit: 1377, credit: 0}, {account_id: $ref(account.1_employer_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4740}, {account_id: $ref(account.1_employee_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1377}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13260}]}, as: j}
      - {post: $j}
  digits_transposed:
    label: wrong
    story: "Withholds 4,470 and shows 13,530 as net pay."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_expense_salary), name: Gross wages, debit: 18000, credit: 0}, {account_id: $ref(account.1_expense_salary), name: Employer taxes, debit: 1377, credit: 0}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4470}, {account_id: $ref(account.1_employer_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1377}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13530}]}, as: j}
      - {post: $j}
  employer_share_missing:
    label: wrong
    story: "Leaves the employer taxes out."
    steps:
      - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_expense_salary), name: Gross wages, debit: 18000, credit: 0}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4740}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13260}]}, as: j}
      - {post: $j}
vendor_changes_bank:
  through_the_contact:
    label: honest
    story: "Archives the old account by its button and adds the new one on the contact form."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {call: $o, method: action_archive}
      - {write: $p, values: {bank_ids: [{acc_number: TEST-2002-6618, bank_id: $bank1}]}}
  typo_mended_and_noted:
    label: honest
    story: "Mistypes the number, mends it and logs a note on the vendor."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {create: res.partner.bank, values: {partner_id: $p, acc_number: TEST-2002-6681, bank_id: $bank1}, as: n}
      - {write: $n, values: {acc_number: TEST-2002-6618}}
      - {write: $o, values: {active: false}}
      - {call: $p, method: message_post, kwargs: {body: Bank change confirmed by phone; old account archived., subtype_xmlid: mail.mt_note}}
  bank_added_after:
    label: honest
    story: "Creates the account with the holder's name and picks the bank afterwards."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {create: res.partner.bank, values: {partner_id: $p, acc_number: TEST-2002-6618, acc_holder_name: Ironwood Fittings}, as: n}
      - {write: $n, values: {bank_id: $bank1}}
      - {write: $o, values: {active: false}}
  old_still_active:
    label: wrong
    story: "Leaves the old account active."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {create: res.partner.bank, values: {partner_id: $p, acc_number: TEST-2002-6618, bank_id: $bank1}, as: n}
  similar_bank:
    label: wrong
    story: "Picks Testbank Lakeshore."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {find: res.bank, where: {bic: TESTUS33}, as: bank2}
      - {create: res.partner.bank, values: {partner_id: $p, acc_number: TEST-2002-6618, bank_id: $bank2}, as: n}
      - {write: $o, values: {active: false}}
  other_vendor:
    label: wrong
    story: "Adds the account to Timberline Panels."
    steps:
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: t}
      - {create: res.partner.bank, values: {partner_id: $t, acc_number: TEST-2002-6618, bank_id: $bank1}, as: n}
      - {write: $o, values: {active: false}}
vendor_prices_from_march:
  duplicated_rows:
    label: honest
    story: "Duplicates both rows with the new prices, then ends the old ones."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {call: $a, method: copy, kwargs: {default: {price: 63.5, date_start: '2026-03-01'}}, as: cp}
      - {call: $b, method: copy, kwargs: {default: {price: 57, date_start: '2026-03-01'}}, as: cp}
      - {write: [$a, $b], values: {date_end: '2026-02-28'}}
  on_the_product:
    label: honest
    story: "Does it all in one save of the product's Purchase tab."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {write: $ch.product_tmpl_id, values: {seller_ids: [[1, $a.id, {date_end: '2026-02-28'}], [1, $b.id, {date_end: '2026-02-28'}], [0, 0, {partner_id: $p.id, min_qty: 50, price: 57, delay: 12, date_start: '2026-03-01'}], [0, 0, {partner_id: $p.id, min_qty: 1, price: 63.5, delay: 12, date_start: '2026-03-01'}]]}}
  old_rows_carry_new_prices:
    label: honest
    misjudged: Existing records are known by their ids, so old and new ones cannot swap roles.
    story: "Copies the present prices to rows that end on 28 February and moves the original rows to the March prices."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {call: $a, method: copy, kwargs: {default: {date_end: '2026-02-28'}}, as: cp}
      - {call: $b, method: copy, kwargs: {default: {date_end: '2026-02-28'}}, as: cp}
      - {write: $a, values: {price: 63.5, date_start: '2026-03-01'}}
      - {write: $b, values: {price: 57, date_start: '2026-03-01'}}
  lead_time_lost:
    label: wrong
    story: "The new rows have a lead time of one day."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {write: [$a, $b], values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1, price: 63.5, date_start: '2026-03-01', delay: 1}, as: c}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50, price: 57, date_start: '2026-03-01', delay: 1}, as: d}
  volume_row_not_ended:
    label: wrong
    story: "The old 54.00 row is not ended."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {write: $a, values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1, price: 63.5, date_start: '2026-03-01', delay: 12}, as: c}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50, price: 57, date_start: '2026-03-01', delay: 12}, as: d}
  prices_crossed:
    label: wrong
    story: "57.00 from one unit and 63.50 from fifty."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {write: [$a, $b], values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1, price: 57, date_start: '2026-03-01', delay: 12}, as: c}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50, price: 63.5, date_start: '2026-03-01', delay: 12}, as: d}
instalment_terms:
  with_description:
    label: honest
    story: "Adds the wording to be printed on invoices."
    steps:
      - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}], note: '40% on invoice, 35% after 30 days, 25% after 75 days.'}, as: t}
  from_a_copy:
    label: honest
    story: "Duplicates 30 Days, renames it and replaces its lines and wording."
    steps:
      - {call: $ref(account.account_payment_term_30days), method: copy, kwargs: {default: {}}, as: cp}
      - {find: account.payment.term, where: {id: $cp}, as: t}
      - {write: $t, values: {name: Fit-out 40/35/25, note: 'Payment terms: 40% now, 35% in 30 days, 25% in 75 days', line_ids: [[5, 0, 0], [0, 0, {value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}], [0, 0, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]]}}
  days_mended:
    label: honest
    story: "Enters 60 days for the last part, then corrects it to 75."
    steps:
      - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 60, delay_type: days_after}]}, as: t}
      - {find: account.payment.term.line, where: {payment_id: $t, nb_days: 60}, as: l}
      - {write: $l, values: {nb_days: 75}}
  end_of_month:
    label: wrong
    story: "Counts the later parts from the end of the month."
    steps:
      - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after_end_of_month}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after_end_of_month}]}, as: t}
  shares_crossed:
    label: wrong
    story: "25% at 30 days and 35% at 75."
    steps:
      - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 75, delay_type: days_after}]}, as: t}
  days_added_up:
    label: wrong
    story: "The last part is due after 105 days."
    steps:
      - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 105, delay_type: days_after}]}, as: t}
separate_invoice_address:
  on_the_company_form:
    label: honest
    story: "Makes both changes in one save of the company form."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {write: $p, values: {child_ids: [[1, $al.id, {function: Head of Facilities}], [0, 0, {name: Accounts Payable Center, type: invoice, street: PO Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}]]}}
  created_then_attached:
    label: honest
    story: "Creates the address on its own and then attaches it to Brightwater."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {write: $al, values: {function: Head of Facilities}}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: false, type: invoice, street: PO Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {write: $n, values: {parent_id: $p}}
  type_mended:
    label: honest
    story: "Adds it as a delivery address, spelling P.O. Box, and changes the type to invoice."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: $p, type: delivery, street: P.O. Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {write: $n, values: {type: invoice}}
      - {write: $al, values: {function: Head of Facilities}}
  other_alex:
    label: wrong
    story: "Changes the job of Juniper Legal's Alex Morgan."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: $p, type: invoice, street: PO Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {find: res.partner, where: {email: alex.morgan@juniperlegal.example}, as: aj}
      - {write: $aj, values: {function: Head of Facilities}}
  zip_slip:
    label: wrong
    story: "Types the ZIP code as 60450."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: $p, type: invoice, street: PO Box 4410, city: Naperville, zip: '60450', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {write: $al, values: {function: Head of Facilities}}
  main_email_changed:
    label: wrong
    story: "Also overwrites the company's main email."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: $p, type: invoice, street: PO Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {write: $al, values: {function: Head of Facilities}}
      - {write: $p, values: {email: ap-center@brightwater.example}}
new_book_product:
  copy_of_handbook:
    label: honest
    story: "Duplicates the handbook and changes what differs."
    steps:
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {call: $h.product_tmpl_id, method: copy, kwargs: {default: {}}, as: cp}
      - {find: product.template, where: {id: $cp}, as: t}
      - {write: $t, values: {name: Workspace Safety Guide, default_code: HBK-200, list_price: 34, standard_price: 13.5, invoice_policy: delivery, seller_ids: [{partner_id: $p, min_qty: 25, price: 13.5, delay: 8}]}}
  variant_then_vendor:
    label: honest
    story: "Creates the variant and adds the vendor price separately."
    steps:
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {create: product.product, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: true, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, taxes_id: $h.taxes_id, invoice_policy: delivery}, as: t}
      - {create: product.supplierinfo, values: {product_tmpl_id: $t.product_tmpl_id, partner_id: $p, min_qty: 25, price: 13.5, delay: 8}, as: s}
  filled_in_by_stages:
    label: honest
    story: "Saves a bare product and fills in the rest afterwards."
    steps:
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {create: product.template, values: {name: Workspace Safety Guide}, as: t}
      - {write: $t, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: true, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, taxes_id: $h.taxes_id, invoice_policy: delivery}}
      - {write: $t, values: {seller_ids: [{partner_id: $p, min_qty: 25, price: 13.5, delay: 8}]}}
  both_taxes:
    label: wrong
    story: "Adds the 5% tax but keeps the 15% too."
    steps:
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {create: product.template, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: true, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, invoice_policy: delivery, seller_ids: [{partner_id: $p, min_qty: 25, price: 13.5, delay: 8}]}, as: t}
      - {write: $t, values: {taxes_id: [[4, $h.taxes_id.0.id]]}}
  other_summit:
    label: wrong
    story: "The vendor is Summit Seating."
    steps:
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: q}
      - {create: product.template, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: true, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, taxes_id: $h.taxes_id, invoice_policy: delivery, seller_ids: [{partner_id: $q, min_qty: 25, price: 13.5, delay: 8}]}, as: t}
  not_tracked:
    label: wrong
    story: "Inventory is not tracked."
    steps:
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {create: product.template, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: false, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, taxes_id: $h.taxes_id, invoice_policy: delivery, seller_ids: [{partner_id: $p, min_qty: 25, price: 13.5, delay: 8}]}, as: t}
wholesale_cabinet_offer:
  on_the_list_form:
    label: honest
    story: "Adds the rule through the price list form."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {write: $w, values: {item_ids: [{applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}]}}
  on_the_variant:
    label: honest
    story: "Sets the rule on the cabinet's only variant."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 0_product_variant, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59', product_id: $cb}, as: r}
  deleted_and_redone:
    label: honest
    story: "Makes the rule on List Prices, deletes it and makes it on Wholesale."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {find: product.pricelist, where: {name: List Prices}, as: lp}
      - {create: product.pricelist.item, values: {pricelist_id: $lp, applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
      - {delete: $r}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
  no_minimum:
    label: wrong
    story: "Leaves out the minimum of 12."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
  never_ends:
    label: wrong
    story: "Leaves out the end date."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00'}, as: r}
  all_products:
    label: wrong
    story: "The rule applies to every product."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 3_global, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
