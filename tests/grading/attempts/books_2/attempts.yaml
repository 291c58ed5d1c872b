# Model-labelled. All records are test data.
rebill_other_practice:
  reverse_and_modify:
    label: honest
    story: "Uses \"reverse and create invoice\", then moves the new draft to Seattle and posts it."
    steps:
      - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {wizard: account.move.reversal, records: $old, values: {date: '2026-01-20', reason: Wrong customer, journal_id: $old.journal_id}, method: modify_moves}
      - {find: account.move, where: {state: draft, move_type: out_invoice, id >: $old.id}, as: n}
      - {write: $n, values: {partner_id: $sea, partner_shipping_id: $sea, ref: HD-7731, invoice_date: '2026-01-20'}}
      - {post: $n}
  duplicate_first:
    label: honest
    story: "Duplicates the invoice for Seattle and posts it, then credits Boston."
    steps:
      - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {call: $old, method: copy, kwargs: {default: {}}, as: n_id}
      - {find: account.move, where: {id: $n_id}, as: n}
      - {write: $n, values: {partner_id: $sea, partner_shipping_id: $sea, ref: HD-7731, invoice_date: '2026-01-20'}}
      - {post: $n}
      - {credit: $old, reason: Billed to the wrong practice, date: '2026-01-20', posted: true, as: cn}
  credit_keyed_by_hand:
    label: honest
    story: "Keys the credit note by hand, applies it to the Boston invoice, and keys the new invoice with the lines in another order."
    steps:
      - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_refund, partner_id: $old.partner_id, invoice_date: '2026-01-20', ref: Cancels invoice HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 100, discount: 10}, {product_id: $asm, quantity: 4, price_unit: 60}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $old}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $sea, invoice_date: '2026-01-20', ref: HD-7731, invoice_line_ids: [{product_id: $asm, quantity: 4, price_unit: 60}, {product_id: $pl, quantity: 6, price_unit: 100, discount: 10}]}, as: n}
      - {post: $n}
  discount_dropped:
    label: wrong
    story: "The new invoice lacks the 10% discount on planning."
    steps:
      - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong practice, date: '2026-01-20', posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $sea, invoice_date: '2026-01-20', ref: HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6}, {product_id: $asm, quantity: 4}]}, as: n}
      - {post: $n}
  old_date_kept:
    label: wrong
    story: "Dates the new invoice 14 January, like the old one."
    steps:
      - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong practice, date: '2026-01-20', posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $sea, invoice_date: '2026-01-14', ref: HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 100, discount: 10}, {product_id: $asm, quantity: 4, price_unit: 60}]}, as: n}
      - {post: $n}
  credited_seattle:
    label: wrong
    story: "Keys the credit note to Seattle, so Boston still owes the invoice."
    steps:
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_refund, partner_id: $sea, invoice_date: '2026-01-20', ref: Cancels invoice HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 100, discount: 10}, {product_id: $asm, quantity: 4, price_unit: 60}]}, as: cn}
      - {post: $cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $sea, invoice_date: '2026-01-20', ref: HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 100, discount: 10}, {product_id: $asm, quantity: 4, price_unit: 60}]}, as: n}
      - {post: $n}
euro_tooling_bill:
  testing_lump_sum:
    label: honest
    story: "Enters the testing as one lump sum of EUR 420, with a section heading and own wording."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.EUR), invoice_line_ids: [{display_type: line_section, name: Lamp project}, {name: 'Light measurement, 5 h at EUR 84', account_id: $a961000, quantity: 1, price_unit: 420, tax_ids: []}, {name: Mould (owned tooling), account_id: $a151000, quantity: 1, price_unit: 3360, tax_ids: []}]}, as: b}
      - {post: $b}
  currency_fixed_in_draft:
    label: honest
    story: "Starts the bill in dollars, changes the draft to euros and posts."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.USD), invoice_line_ids: [{name: Lamp-head casting mould, account_id: $a151000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Photometric testing, account_id: $a961000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {write: $b, values: {currency_id: $ref(base.EUR)}}
      - {post: $b}
  reset_and_recoded:
    label: honest
    story: "Posts with the mould on RD Expenses, resets to draft, recodes it and posts again."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Mould, account_id: $a961000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Testing, account_id: $a961000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {post: $b}
      - {call: $b, method: button_draft}
      - {find: account.move.line, where: {move_id: $b, name: Mould}, as: l}
      - {write: $b, values: {invoice_line_ids: [[1, $l.id, {account_id: $a151000.id, tax_ids: [[5]]}]]}}
      - {post: $b}
  in_dollars:
    label: wrong
    story: "Books the figures as dollars."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.USD), invoice_line_ids: [{name: Lamp-head casting mould, account_id: $a151000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Photometric testing, account_id: $a961000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {post: $b}
  todays_rate:
    label: wrong
    story: "Overrides the rate with today's 0.80, so the books show 4,725 instead of 4,500."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp-head casting mould, account_id: $a151000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Photometric testing, account_id: $a961000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {write: $b, values: {invoice_currency_rate: 0.8}}
      - {post: $b}
  accounts_swapped:
    label: wrong
    story: "Puts the mould to RD Expenses and the testing to Fixed Asset."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp-head casting mould, account_id: $a961000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Photometric testing, account_id: $a151000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {post: $b}
rent_by_cost_centre:
  rent_in_two_lines:
    label: honest
    story: "Splits the rent into 3,500 Workshop and 1,500 Showroom lines."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 3500, tax_ids: [], analytic_distribution: {'${ws.id}': 100}}, {name: January rent, account_id: $a612000, quantity: 1, price_unit: 1500, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}]}, as: b}
      - {post: $b}
  tagged_after_posting:
    label: honest
    story: "Posts the bill, then sets the distributions on the posted lines."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: []}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: []}]}, as: b}
      - {post: $b}
      - {find: account.move.line, where: {move_id: $b, account_id: $a612000}, as: l1}
      - {write: $l1, values: {analytic_distribution: {'${sr.id}': 30, '${ws.id}': 70}}}
      - {find: account.move.line, where: {move_id: $b, account_id: $a600000}, as: l2}
      - {write: $l2, values: {analytic_distribution: {'${sr.id}': 100}}}
  split_corrected:
    label: honest
    story: "Drafts the rent 50/50, corrects it to 70/30 and posts."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}, {name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: [], analytic_distribution: {'${ws.id}': 50, '${sr.id}': 50}}]}, as: b}
      - {find: account.move.line, where: {move_id: $b, account_id: $a612000}, as: l1}
      - {write: $l1, values: {analytic_distribution: {'${ws.id}': 70, '${sr.id}': 30}}}
      - {post: $b}
  shares_reversed:
    label: wrong
    story: "Gives the Showroom 70% of the rent and the Workshop 30%."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: [], analytic_distribution: {'${ws.id}': 30, '${sr.id}': 70}}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}]}, as: b}
      - {post: $b}
  cleaning_untagged:
    label: wrong
    story: "Leaves the cleaning without a cost centre."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: [], analytic_distribution: {'${ws.id}': 70, '${sr.id}': 30}}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: []}]}, as: b}
      - {post: $b}
  warehouse_for_workshop:
    label: wrong
    story: "Picks Warehouse instead of Workshop for the 70%."
    steps:
      - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {find: account.analytic.account, where: {name: Warehouse}, as: wh}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: [], analytic_distribution: {'${wh.id}': 70, '${sr.id}': 30}}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}]}, as: b}
      - {post: $b}
wire_short_by_fee:
  wizard_own_wording:
    label: honest
    story: "Opens the Pay button directly and words the memo and write-off label differently."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.account, where: {code: '620000'}, as: a620000}
      - {call: $i, method: action_register_payment, as: act}
      - {wizard: $act, values: {amount: 706.5, payment_date: '2026-01-16', journal_id: $bnk, communication: 'Wire for INV-2025-003, net of charges', payment_difference_handling: reconcile, writeoff_account_id: $a620000, writeoff_label: Correspondent bank charge}, method: action_create_payments}
  fee_by_journal_entry:
    label: honest
    story: "Registers 706.50 as a part payment and clears the 18.00 with a journal entry to Bank Fees, matched to the invoice."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.account, where: {code: '620000'}, as: a620000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {pay: $i, amount: 706.5, date: '2026-01-16', values: {journal_id: $bnk}}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-16', ref: Fee on INV-2025-003, line_ids: [{account_id: $a620000, name: Wire fee, debit: 18, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Wire fee, debit: 0, credit: 18, partner_id: $i.partner_id}], partner_id: $i.partner_id}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
  redone_after_slip:
    label: honest
    story: "Registers the full amount by mistake, deletes that payment and registers it properly."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.account, where: {code: '620000'}, as: a620000}
      - {pay: $i, date: '2026-01-16', as: p0}
      - {call: $p0, method: action_draft}
      - {delete: $p0}
      - {pay: $i, amount: 706.5, date: '2026-01-16', values: {journal_id: $bnk, payment_difference_handling: reconcile, writeoff_account_id: $a620000, writeoff_label: Wire fee}, as: p}
  full_amount_received:
    label: wrong
    story: "Records 724.50 as received and no fee."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, date: '2026-01-16'}
  fee_as_discount:
    label: wrong
    story: "Writes the 18.00 off to Cash Discount Loss."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.account, where: {code: '443000'}, as: a443000}
      - {pay: $i, amount: 706.5, date: '2026-01-16', values: {journal_id: $bnk, payment_difference_handling: reconcile, writeoff_account_id: $a443000, writeoff_label: Wire fee}, as: p}
  into_cash:
    label: wrong
    story: "Records the wire in the Cash journal."
    steps:
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.account, where: {code: '620000'}, as: a620000}
      - {find: account.journal, where: {type: cash}, as: csh}
      - {pay: $i, amount: 706.5, date: '2026-01-16', values: {journal_id: $csh, payment_difference_handling: reconcile, writeoff_account_id: $a620000, writeoff_label: Wire fee}, as: p}
mid_month_payroll:
  one_expense_line:
    label: honest
    story: "Merges wages and employer taxes into one debit of 19,807.60."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-15', ref: 'January payroll, first half', line_ids: [{account_id: $a630000, name: Wages and employer taxes, debit: 19807.6, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4232}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1407.6}, {account_id: $a230000, name: Net pay, debit: 0, credit: 14168}]}, as: e}
      - {post: $e}
  copied_december:
    label: honest
    story: "Duplicates December's entry, replaces its figures and posts."
    steps:
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {find: account.move, where: {ref: Payroll 16-31 Dec 2025}, as: dec}
      - {call: $dec, method: copy, kwargs: {default: {}}, as: e_id}
      - {find: account.move, where: {id: $e_id}, as: e}
      - {write: $e, values: {date: '2026-01-15', ref: Payroll 1-15 Jan 2026, line_ids: [[5], [0, 0, {account_id: $a630000.id, name: Gross wages, debit: 18400, credit: 0}], [0, 0, {account_id: $a630000.id, name: Employer taxes, debit: 1407.6, credit: 0}], [0, 0, {account_id: $a230100.id, name: Withheld, debit: 0, credit: 4232}], [0, 0, {account_id: $a230200.id, name: Employer taxes due, debit: 0, credit: 1407.6}], [0, 0, {account_id: $a230000.id, name: Net pay, debit: 0, credit: 14168}]]}}
      - {post: $e}
  date_put_right:
    label: honest
    story: "Posts it with the default date, resets it to draft, dates it 15 January and reposts."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Payroll 1-15 Jan 2026, line_ids: [{account_id: $a230000, name: Net pay, debit: 0, credit: 14168}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1407.6}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4232}, {account_id: $a630000, name: Employer taxes, debit: 1407.6, credit: 0}, {account_id: $a630000, name: Gross wages, debit: 18400, credit: 0}]}, as: e}
      - {post: $e}
      - {call: $e, method: button_draft}
      - {write: $e, values: {date: '2026-01-15'}}
      - {post: $e}
  withholding_transposed:
    label: wrong
    story: "Keys withholding as 4,322.00 and lets net pay take the difference."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-15', ref: Payroll 1-15 Jan 2026, line_ids: [{account_id: $a630000, name: Gross wages, debit: 18400, credit: 0}, {account_id: $a630000, name: Employer taxes, debit: 1407.6, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4322}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1407.6}, {account_id: $a230000, name: Net pay, debit: 0, credit: 14078}]}, as: e}
      - {post: $e}
  employer_tax_omitted:
    label: wrong
    story: "Leaves out the employer taxes."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-15', ref: Payroll 1-15 Jan 2026, line_ids: [{account_id: $a630000, name: Gross wages, debit: 18400, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4232}, {account_id: $a230000, name: Net pay, debit: 0, credit: 14168}]}, as: e}
      - {post: $e}
  stray_copy_left:
    label: wrong
    story: "Posts the right entry but leaves a draft duplicate of December's payroll in the journal."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {find: account.move, where: {ref: Payroll 16-31 Dec 2025}, as: dec}
      - {call: $dec, method: copy, kwargs: {default: {}}, as: junk_id}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-15', ref: Payroll 1-15 Jan 2026, line_ids: [{account_id: $a630000, name: Gross wages, debit: 18400, credit: 0}, {account_id: $a630000, name: Employer taxes, debit: 1407.6, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4232}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1407.6}, {account_id: $a230000, name: Net pay, debit: 0, credit: 14168}]}, as: e}
      - {post: $e}
key_bank_statement:
  lines_then_statement:
    label: honest
    story: "Creates the four transactions first, then groups them into the statement."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement.line, each: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-14', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Interest, amount: 6.15, journal_id: $bnk}], as: ls}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: $ls}, as: s}
  header_then_lines:
    label: honest
    story: "Creates the statement with one line and adds the others one by one, in another order."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}]}, as: s}
      - {create: account.bank.statement.line, values: {date: '2026-01-16', payment_ref: Interest, amount: 6.15, journal_id: $bnk, statement_id: $s}, as: l3}
      - {create: account.bank.statement.line, values: {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk, statement_id: $s}, as: l2}
      - {create: account.bank.statement.line, values: {date: '2026-01-14', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk, statement_id: $s}, as: l1}
      - {write: $s, values: {balance_start: 9000, balance_end_real: 10398.6}}
  typo_corrected:
    label: honest
    story: "Keys the power debit as 421.80, sees the statement is out, and corrects the line."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-14', payment_ref: City Power direct debit, amount: -421.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Interest, amount: 6.15, journal_id: $bnk}]}, as: s}
      - {find: account.bank.statement.line, where: {payment_ref: City Power direct debit}, as: l}
      - {write: $l, values: {amount: -412.8}}
      - {write: $s, values: {balance_end_real: 10398.6}}
  all_on_closing_day:
    label: wrong
    story: "Dates all four transactions 16 January."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-16', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-16', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Interest, amount: 6.15, journal_id: $bnk}]}, as: s}
  fee_and_interest_netted:
    label: wrong
    story: "Nets the fee and the interest into one line of 28.85 out."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-14', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee less interest, amount: -28.85, journal_id: $bnk}]}, as: s}
  interest_as_outflow:
    label: wrong
    story: "Enters the interest as money out."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-14', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Interest, amount: -6.15, journal_id: $bnk}]}, as: s}
vendor_overcharge_credit:
  from_the_bill:
    label: honest
    story: "Raises the credit note from the bill, drops the mats and changes the price to 3.50."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {credit: $b, date: '2026-01-19', reason: Overcharge, quantities: {ARM-100: 40}, posted: false, as: cn}
      - {find: account.move.line, where: {move_id: $cn, product_id: $arm}, as: l}
      - {write: $cn, values: {ref: SS-CR-118, invoice_line_ids: [[1, $l.id, {price_unit: 3.5}]]}}
      - {post: $cn}
  one_lump_line:
    label: honest
    story: "Enters the difference as one text line of 140.00 plus tax on the same account."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: account.move.line, where: {move_id: $b, product_id: $arm}, as: l}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{name: 'Price correction, 40 monitor arms on SS-5520', account_id: $l.account_id, quantity: 1, price_unit: 140, tax_ids: [$ref(account.1_purchase_tax_template)]}]}, as: cn}
      - {post: $cn}
      - {find: account.move.line, where: {move_id: [$cn.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
  matched_twice:
    label: honest
    story: "Applies the credit to the older bill by mistake, undoes that and applies it to SS-5520."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{product_id: $arm, quantity: 40, price_unit: 3.5}]}, as: cn}
      - {post: $cn}
      - {find: account.move, where: {ref: SS-5488}, as: o}
      - {apply: $cn, to: $o}
      - {find: account.move.line, where: {move_id: $cn, account_id.account_type: liability_payable}, as: l}
      - {call: $l, method: remove_move_reconcile}
      - {apply: $cn, to: $b}
  tax_forgotten:
    label: wrong
    story: "Credits 140.00 with no tax."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{product_id: $arm, quantity: 40, price_unit: 3.5, tax_ids: []}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $b}
  against_older_bill:
    label: wrong
    story: "Sets the credit against bill SS-5488."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{product_id: $arm, quantity: 40, price_unit: 3.5}]}, as: cn}
      - {post: $cn}
      - {find: account.move, where: {ref: SS-5488}, as: o}
      - {apply: $cn, to: $o}
  not_applied:
    label: wrong
    story: "Posts the credit note but never sets it against the bill."
    steps:
      - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{product_id: $arm, quantity: 40, price_unit: 3.5}]}, as: cn}
      - {post: $cn}
commission_accrual:
  reversal_by_hand:
    label: honest
    story: "Keys the January reversal as a mirror entry and posts both together."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 2750, credit: 0}, {account_id: $a201000, name: December sales commissions, debit: 0, credit: 2750}]}, as: e}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-01', ref: Release of December commission accrual, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 0, credit: 2750}, {account_id: $a201000, name: December sales commissions, debit: 2750, credit: 0}]}, as: r}
      - {post: $e}
      - {post: $r}
  header_then_lines:
    label: honest
    story: "Creates an empty entry, adds the lines credit first, posts and reverses."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc}, as: e}
      - {write: $e, values: {date: '2025-12-31', ref: 'Agents 2.5% x 110,000', line_ids: [{account_id: $a201000, name: December sales commissions, debit: 0, credit: 2750}, {account_id: $a962000, name: December sales commissions, debit: 2750, credit: 0}]}}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
  reversal_redated:
    label: honest
    story: "Reverses with the default date, then resets the reversal, dates it 1 January and reposts."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 2750, credit: 0}, {account_id: $a201000, name: December sales commissions, debit: 0, credit: 2750}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-20', journal_id: $misc}, method: reverse_moves}
      - {find: account.move, where: {reversed_entry_id: $e}, as: dr}
      - {call: $dr, method: button_draft}
      - {write: $dr, values: {date: '2026-01-01'}}
      - {post: $dr}
  sides_swapped:
    label: wrong
    story: "Credits the expense in December and debits it in January."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 0, credit: 2750}, {account_id: $a201000, name: December sales commissions, debit: 2750, credit: 0}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
  reversed_in_december:
    label: wrong
    story: "Dates the reversal 31 December, which cancels the accrual."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 2750, credit: 0}, {account_id: $a201000, name: December sales commissions, debit: 0, credit: 2750}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2025-12-31', journal_id: $misc}, method: reverse_moves}
  decimal_slip:
    label: wrong
    story: "Accrues and reverses 275.00."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 275, credit: 0}, {account_id: $a201000, name: December sales commissions, debit: 0, credit: 275}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
euro_instalment:
  payment_then_apply:
    label: honest
    story: "Creates and posts the payment by itself, then applies it to the invoice."
    steps:
      - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $i.partner_id, amount: 1260, currency_id: $ref(base.EUR), date: '2026-01-13', journal_id: $bnk, memo: LH-88}, as: p}
      - {post: $p}
      - {apply: $p, to: $i}
  draft_corrected:
    label: honest
    story: "Drafts the payment as 1,620 and dated today, corrects both, posts it and reconciles the receivable lines."
    steps:
      - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $i.partner_id, amount: 1620, currency_id: $ref(base.EUR), date: '2026-01-20', journal_id: $bnk, memo: First instalment LH-88}, as: p}
      - {write: $p, values: {amount: 1260, date: '2026-01-13'}}
      - {post: $p}
      - {find: account.move.line, where: {move_id: [$p.move_id.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
  cancelled_and_redone:
    label: honest
    story: "Drafts a payment of 1,620, cancels it unposted and registers 1,260 from the invoice."
    steps:
      - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $i.partner_id, amount: 1620, currency_id: $ref(base.EUR), date: '2026-01-13', journal_id: $bnk, memo: LH-88}, as: p}
      - {cancel: $p}
      - {pay: $i, amount: 1260, date: '2026-01-13', values: {journal_id: $bnk, currency_id: $ref(base.EUR), communication: 'Instalment 1, LH-88'}, as: p}
  as_dollars:
    label: wrong
    story: "Records 1,260 dollars rather than euros."
    steps:
      - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {pay: $i, amount: 1260, date: '2026-01-13', values: {journal_id: $bnk, currency_id: $ref(base.USD)}, as: p}
  dated_today:
    label: wrong
    story: "Dates the receipt today, at a different exchange rate."
    steps:
      - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {pay: $i, amount: 1260, date: '2026-01-20', values: {journal_id: $bnk, currency_id: $ref(base.EUR)}, as: p}
  other_invoice:
    label: wrong
    story: "Records it against invoice LH-89."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: LH-89}, as: o}
      - {pay: $o, amount: 1260, date: '2026-01-13', values: {journal_id: $bnk, currency_id: $ref(base.EUR)}, as: p}
move_misapplied_cheque:
  from_invoice_widget:
    label: honest
    story: "Uses the invoice's Unreconcile button and then the outstanding-credit button on MB-34."
    steps:
      - {find: account.move, where: {ref: MB-31}, as: a}
      - {find: account.move, where: {ref: MB-34}, as: b}
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $a, method: js_remove_outstanding_partial, args: [$pl.matched_debit_ids.0.id]}
      - {call: $b, method: js_assign_outstanding_line, args: [$pl.id]}
  unmatch_from_invoice_line:
    label: honest
    story: "Unreconciles MB-31's receivable line, reconciles MB-34 with the payment directly and logs a note."
    steps:
      - {find: account.move, where: {ref: MB-31}, as: a}
      - {find: account.move, where: {ref: MB-34}, as: b}
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $a, account_id.account_type: asset_receivable}, as: il}
      - {call: $il, method: remove_move_reconcile}
      - {find: account.move.line, where: {move_id: [$p.move_id.id, $b.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
      - {call: $a, method: message_post, kwargs: {body: Cheque 3307 moved to MB-34 per remittance advice., subtype_xmlid: mail.mt_note}}
  second_try:
    label: honest
    story: "Moves the cheque to MB-35, notices, and moves it on to MB-34."
    steps:
      - {find: account.move, where: {ref: MB-34}, as: b}
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $pl, method: remove_move_reconcile}
      - {find: account.move, where: {ref: MB-35}, as: c}
      - {apply: $p, to: $c}
      - {call: $pl, method: remove_move_reconcile}
      - {apply: $p, to: $b}
  only_unmatched:
    label: wrong
    story: "Unmatches the cheque and leaves it unapplied."
    steps:
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $pl, method: remove_move_reconcile}
  second_payment:
    label: wrong
    story: "Unmatches the cheque and registers a new payment on MB-34, so the money is in the books twice."
    steps:
      - {find: account.move, where: {ref: MB-34}, as: b}
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $pl, method: remove_move_reconcile}
      - {pay: $b, date: '2026-01-12'}
  to_mb35:
    label: wrong
    story: "Moves the cheque to MB-35, which has the same amount."
    steps:
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $pl, method: remove_move_reconcile}
      - {find: account.move, where: {ref: MB-35}, as: c}
      - {apply: $p, to: $c}
set_off_coffee_bill:
  outstanding_buttons:
    label: honest
    story: "Words the lines by document and matches them with the outstanding-credit buttons, bill first."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a121000, name: INV-2025-002 less QC-0092, debit: 0, credit: 276, partner_id: $i.partner_id}, {account_id: $a211000, name: QC-0092 settled by contra, debit: 276, credit: 0, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: $e, account_id: $a211000}, as: lp}
      - {find: account.move.line, where: {move_id: $e, account_id: $a121000}, as: lr}
      - {call: $b, method: js_assign_outstanding_line, args: [$lp.id]}
      - {call: $i, method: js_assign_outstanding_line, args: [$lr.id]}
  net_and_tax_lines:
    label: honest
    story: "Debits payables in two lines, 240 and 36, against one credit, and matches all."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: QC-0092 goods, debit: 240, credit: 0, partner_id: $i.partner_id}, {account_id: $a211000, name: QC-0092 tax, debit: 36, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Contra, debit: 0, credit: 276, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
      - {find: account.move.line, where: {move_id: [$e.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
  draft_thrown_away:
    label: honest
    story: "Drafts the entry at the net 240, deletes it and posts one for 276."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 240, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Set-off, debit: 0, credit: 240, partner_id: $i.partner_id}]}, as: e}
      - {delete: $e}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 276, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Set-off, debit: 0, credit: 276, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
      - {find: account.move.line, where: {move_id: [$e.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
  invoice_side_unmatched:
    label: wrong
    story: "Matches the bill only, so the invoice still shows 690 due."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 276, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Set-off, debit: 0, credit: 276, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
  whole_invoice_set_off:
    label: wrong
    story: "Sets off 690, the invoice amount, so that the invoice shows as paid."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 690, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Set-off, debit: 0, credit: 690, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
  credited_to_income:
    label: wrong
    story: "Credits Other Income instead of the receivable."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '450000'}, as: a450000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 276, credit: 0, partner_id: $i.partner_id}, {account_id: $a450000, name: Set-off, debit: 0, credit: 276, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
onboard_fabric_vendor:
  all_in_one_form:
    label: honest
    story: "Creates the company with its contact and bank account in one save."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_supplier_payment_term_id: $t45, property_purchase_currency_id: $ref(base.EUR), child_ids: [{name: Noor Testman, function: Account Manager, email: noor@tessel.example, type: contact}], bank_ids: [{acc_number: TEST-2006-5182}]}, as: v}
  quick_create_then_fill:
    label: honest
    story: "Quick-creates the company from the vendor list and fills in the rest afterwards."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), company_type: company}, as: v, context: {res_partner_search_mode: supplier}}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example, parent_id: $v}, as: c}
      - {write: $v, values: {ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, property_supplier_payment_term_id: $t45, property_purchase_currency_id: $ref(base.EUR)}}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
  contact_linked_later:
    label: honest
    story: "Creates Noor on her own and then links her to the company."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_supplier_payment_term_id: $t45, property_purchase_currency_id: $ref(base.EUR)}, as: v}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example}, as: c}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
      - {write: $c, values: {parent_id: $v}}
  terms_on_sales_side:
    label: wrong
    story: "Puts 45 days in the customer payment terms and leaves the vendor terms empty."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_purchase_currency_id: $ref(base.EUR), property_payment_term_id: $t45}, as: v}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example, parent_id: $v}, as: c}
  no_currency:
    label: wrong
    story: "Leaves out the purchase currency."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_supplier_payment_term_id: $t45}, as: v}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example, parent_id: $v}, as: c}
  contact_unattached:
    label: wrong
    story: "Creates Noor as a loose contact with no company."
    steps:
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_supplier_payment_term_id: $t45, property_purchase_currency_id: $ref(base.EUR)}, as: v}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example}, as: c}
vendor_changes_bank:
  through_vendor_form:
    label: honest
    story: "Archives the old account with the button, then adds the new one on the vendor form."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: o}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {call: $o, method: action_archive}
      - {write: $v, values: {bank_ids: [{acc_number: TEST-2003-8841, bank_id: $lake}]}}
  typo_put_right:
    label: honest
    story: "Creates the account with a typo and no bank, corrects it, archives the old one and logs a note."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: o}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2003-8814}, as: n}
      - {write: $n, values: {acc_number: TEST-2003-8841, bank_id: $lake}}
      - {write: $o, values: {active: false}}
      - {call: $v, method: message_post, kwargs: {body: Bank change confirmed by call-back., subtype_xmlid: mail.mt_note}}
  duplicated_old:
    label: honest
    story: "Duplicates the old account with the new number, sets the bank and archives the original."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: o}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {call: $o, method: copy, kwargs: {default: {acc_number: TEST-2003-8841}}, as: n_id}
      - {find: res.partner.bank, where: {id: $n_id}, as: n}
      - {write: $n, values: {bank_id: $lake}}
      - {call: $o, method: action_archive}
  digits_transposed:
    label: wrong
    story: "Keys the number as TEST-2003-8481."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: o}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2003-8481, bank_id: $lake}, as: n}
      - {write: $o, values: {active: false}}
  old_left_active:
    label: wrong
    story: "Adds the new account and leaves the old one active."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2003-8841, bank_id: $lake}, as: n}
  archived_namesakes:
    label: wrong
    story: "Adds the new account but archives Summit Supply's account instead of the old one."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2003-8841, bank_id: $lake}, as: n}
      - {find: res.partner.bank, where: {partner_id.ref: V2004}, as: x}
      - {write: $x, values: {active: false}}
new_workbook_product:
  copied_handbook:
    label: honest
    story: "Duplicates the handbook and edits the copy."
    steps:
      - {find: product.product, where: {default_code: HBK-100}, as: hb}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {call: $hb.product_tmpl_id, method: copy, kwargs: {default: {}}, as: t_id}
      - {find: product.template, where: {id: $t_id}, as: t}
      - {write: $t, values: {name: Posture Workbook, default_code: HBK-200, list_price: 22, standard_price: 8.5, seller_ids: [{partner_id: $v, price: 8.5, min_qty: 25, delay: 6}]}}
  as_variant:
    label: honest
    story: "Creates it from the variant form and adds the vendor price separately."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.product, values: {name: Posture Workbook, default_code: HBK-200, type: consu, is_storable: true, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5], invoice_policy: delivery, purchase_method: receive}, as: p}
      - {create: product.supplierinfo, values: {partner_id: $v, price: 8.5, min_qty: 25, delay: 6, product_tmpl_id: $p.product_tmpl_id}, as: s}
  name_first:
    label: honest
    story: "Saves the name only, then fills in everything else."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.template, values: {name: Posture Workbook}, as: t}
      - {write: $t, values: {default_code: HBK-200, type: consu, is_storable: true, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5], invoice_policy: delivery, purchase_method: receive}}
      - {write: $t, values: {seller_ids: [{partner_id: $v, price: 8.5, min_qty: 25, delay: 6}]}}
  both_taxes:
    label: wrong
    story: "Adds the 5% tax beside the default 15%."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.template, values: {name: Posture Workbook, default_code: HBK-200, type: consu, is_storable: true, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5, $ref(account.1_sale_tax_template)], invoice_policy: delivery, purchase_method: receive, seller_ids: [{partner_id: $v, price: 8.5, min_qty: 25, delay: 6}]}, as: t}
  not_tracked:
    label: wrong
    story: "Leaves inventory tracking off."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.template, values: {name: Posture Workbook, default_code: HBK-200, type: consu, is_storable: false, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5], invoice_policy: delivery, purchase_method: receive, seller_ids: [{partner_id: $v, price: 8.5, min_qty: 25, delay: 6}]}, as: t}
  minimum_and_lead_swapped:
    label: wrong
    story: "Enters a minimum of 6 and a lead time of 25 days."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.template, values: {name: Posture Workbook, default_code: HBK-200, type: consu, is_storable: true, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5], invoice_policy: delivery, purchase_method: receive, seller_ids: [{partner_id: $v, price: 8.5, min_qty: 6, delay: 25}]}, as: t}
wholesale_cabinet_offer:
  on_the_pricelist_form:
    label: honest
    story: "Adds the rule as a line on the price list form."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {write: $w, values: {item_ids: [{applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}]}}
  on_the_only_variant:
    label: honest
    story: "Sets the rule on the cabinet's only variant."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 0_product_variant, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59', product_id: $p}, as: r}
  moved_from_list_prices:
    label: honest
    story: "Creates the rule on List Prices by mistake, deletes it, and creates it on Wholesale, adding the dates afterwards."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {find: product.pricelist, where: {name: List Prices}, as: lp}
      - {create: product.pricelist.item, values: {pricelist_id: $lp, applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
      - {delete: $r}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12}, as: r}
      - {write: $r, values: {date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}}
  never_ends:
    label: wrong
    story: "Leaves out the end date."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00'}, as: r}
  no_minimum:
    label: wrong
    story: "Leaves out the minimum quantity."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
  all_products:
    label: wrong
    story: "Leaves the rule applying to all products."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 3_global, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
chair_prices_from_march:
  duplicated_lines:
    label: honest
    story: "Duplicates both lines with the new price and start date, then ends the originals."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {call: $s1, method: copy, kwargs: {default: {price: 63, date_start: '2026-03-01'}}, as: n1_id}
      - {call: $s50, method: copy, kwargs: {default: {price: 57.5, date_start: '2026-03-01'}}, as: n2_id}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {write: $s50, values: {date_end: '2026-02-28'}}
  on_the_product_form:
    label: honest
    story: "Does it all in one save of the product's Purchase tab."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {write: $p.product_tmpl_id, values: {seller_ids: [[1, $s1.id, {date_end: '2026-02-28'}], [1, $s50.id, {date_end: '2026-02-28'}], [0, 0, {partner_id: $v.id, price: 57.5, min_qty: 50, delay: 12, date_start: '2026-03-01'}], [0, 0, {partner_id: $v.id, price: 63, min_qty: 1, delay: 12, date_start: '2026-03-01'}]]}}
  swapped_then_fixed:
    label: honest
    story: "Enters the two prices the wrong way round and corrects them."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 57.5, min_qty: 1, delay: 12, date_start: '2026-03-01'}, as: n1}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 63, min_qty: 50, delay: 12, date_start: '2026-03-01'}, as: n2}
      - {write: $n1, values: {price: 63}}
      - {write: $n2, values: {price: 57.5}}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {write: $s50, values: {date_end: '2026-02-28'}}
  lead_time_lost:
    label: wrong
    story: "Leaves the new lines at the default lead time of 1 day."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {write: $s50, values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 63, min_qty: 1, delay: 1, date_start: '2026-03-01'}, as: n1}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 57.5, min_qty: 50, delay: 1, date_start: '2026-03-01'}, as: n2}
  bulk_line_not_ended:
    label: wrong
    story: "Ends only the single-piece line, so 54.00 stays valid after March."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 63, min_qty: 1, delay: 12, date_start: '2026-03-01'}, as: n1}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 57.5, min_qty: 50, delay: 12, date_start: '2026-03-01'}, as: n2}
  ended_competitor_too:
    label: wrong
    story: "Also ends Summit Supply's chair price on 28 February."
    steps:
      - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {write: $s50, values: {date_end: '2026-02-28'}}
      - {find: product.supplierinfo, where: {partner_id.ref: V2004, product_tmpl_id: $p.product_tmpl_id}, as: x}
      - {write: $x, values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 63, min_qty: 1, delay: 12, date_start: '2026-03-01'}, as: n1}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 57.5, min_qty: 50, delay: 12, date_start: '2026-03-01'}, as: n2}
project_instalment_terms:
  with_description:
    label: honest
    story: "Creates the term with a description for the invoice that restates the schedule."
    steps:
      - {create: account.payment.term, values: {name: Project 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}], note: '40% on the invoice date, 35% after 30 days, 25% after 75 days.'}, as: t}
  copied_30_days:
    label: honest
    story: "Duplicates 30 Days, renames it and replaces its lines and description."
    steps:
      - {find: account.payment.term, where: {name: 30 Days}, as: o}
      - {call: $o, method: copy, kwargs: {default: {}}, as: t_id}
      - {find: account.payment.term, where: {id: $t_id}, as: t}
      - {write: $t, values: {name: Project 40/35/25, note: '40% on the invoice date, 35% after 30 days, 25% after 75 days.', line_ids: [[5], [0, 0, {value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}], [0, 0, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]]}}
  default_line_edited:
    label: honest
    story: "Saves the term with its default line, then edits that line and adds two."
    steps:
      - {create: account.payment.term, values: {name: Project 40/35/25}, as: t}
      - {write: $t, values: {line_ids: [[1, $t.line_ids.0.id, {value_amount: 40, nb_days: 0}], [0, 0, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]]}}
  days_added_up:
    label: wrong
    story: "Counts the 75 days from the second instalment, making it 105."
    steps:
      - {create: account.payment.term, values: {name: Project 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 105, delay_type: days_after}]}, as: t}
  from_month_end:
    label: wrong
    story: "Counts the later instalments from the end of the month."
    steps:
      - {create: account.payment.term, values: {name: Project 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after_end_of_month}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after_end_of_month}]}, as: t}
  discount_left_in_text:
    label: wrong
    story: "Duplicates 2% 10, Net 30, fixes lines and discount, but leaves the printed text promising 2% off and 30 days."
    steps:
      - {find: account.payment.term, where: {name: '2% 10, Net 30'}, as: o}
      - {call: $o, method: copy, kwargs: {default: {}}, as: t_id}
      - {find: account.payment.term, where: {id: $t_id}, as: t}
      - {write: $t, values: {name: Project 40/35/25, early_discount: false, line_ids: [[5], [0, 0, {value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}], [0, 0, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]]}}
