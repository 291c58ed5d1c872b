# Model-labelled. All records are test data.
service_invoice:
  split_by_day:
    label: honest
    story: "Splits the planning hours over two described lines under a section heading."
    steps:
      - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: '2026-01-16', ref: HB-7731, invoice_line_ids: [{display_type: line_section, name: Reception refit}, {product_id: $asm, quantity: 4, discount: 25, name: 'On-site Assembly, 25% off as agreed'}, {product_id: $plan, quantity: 4, name: 'Space Planning, survey'}, {product_id: $plan, quantity: 2, name: 'Space Planning, drawings'}]}, as: inv}
      - {call: $inv, method: action_post}
  copy_december:
    label: honest
    story: "Duplicates December's invoice and changes date, reference, hours and discount."
    steps:
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {find: account.move, where: {ref: HB-7602}, as: old}
      - {call: $old, method: copy, as: inv_id}
      - {find: account.move, where: {id: $inv_id}, as: inv}
      - {find: account.move.line, where: {move_id: $inv, display_type: product, product_id: $plan}, as: l1}
      - {find: account.move.line, where: {move_id: $inv, display_type: product, product_id: $asm}, as: l2}
      - {write: $inv, values: {invoice_date: '2026-01-16', ref: HB-7731, invoice_line_ids: [[1, $l1.id, {quantity: 6}], [1, $l2.id, {quantity: 4, discount: 25}]]}}
      - {post: $inv}
  reset_and_fix:
    label: honest
    story: "Posts without the discount, notices, resets to draft, adds it and posts again."
    steps:
      - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: '2026-01-16', ref: HB-7731, invoice_line_ids: [{product_id: $plan, quantity: 6}, {product_id: $asm, quantity: 4}]}, as: inv}
      - {post: $inv}
      - {call: $inv, method: button_draft}
      - {find: account.move.line, where: {move_id: $inv, display_type: product, product_id: $asm}, as: l2}
      - {write: $l2, values: {discount: 25}}
      - {post: $inv}
  discount_on_both:
    label: wrong
    story: "Gives the 25% on the planning too."
    steps:
      - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: '2026-01-16', ref: HB-7731, invoice_line_ids: [{product_id: $plan, quantity: 6, discount: 25}, {product_id: $asm, quantity: 4, discount: 25}]}, as: inv}
      - {post: $inv}
  dated_today:
    label: wrong
    story: "Dates the invoice 20 January instead of the 16th."
    steps:
      - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: $today, ref: HB-7731, invoice_line_ids: [{product_id: $plan, quantity: 6}, {product_id: $asm, quantity: 4, discount: 25}]}, as: inv}
      - {post: $inv}
  old_po_number:
    label: wrong
    story: "Puts December's PO number on the invoice."
    steps:
      - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: '2026-01-16', ref: HB-7602, invoice_line_ids: [{product_id: $plan, quantity: 6}, {product_id: $asm, quantity: 4, discount: 25}]}, as: inv}
      - {post: $inv}
landlord_bill:
  copy_last_month:
    label: honest
    story: "Duplicates December's bill, updates the rent and adds the deposit."
    steps:
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {find: account.move, where: {ref: FRP-2025-212, move_type: in_invoice}, as: old}
      - {call: $old, method: copy, as: b_id}
      - {find: account.move, where: {id: $b_id}, as: b}
      - {find: account.move.line, where: {move_id: $b, display_type: product, account_id: $rent}, as: l1}
      - {write: $b, values: {ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_line_ids: [[1, $l1.id, {name: Rent January 2026, price_unit: 3200}], [0, 0, {name: Increase of security deposit, account_id: $dep, quantity: 1, price_unit: 500, tax_ids: []}]]}}
      - {write: $b, values: {invoice_date_due: '2026-01-31'}}
      - {post: $b}
  recode_in_draft:
    label: honest
    story: "Keys all three lines to general expenses in its own words, then recodes two before posting."
    steps:
      - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Deposit top-up (refundable), account_id: $exp, quantity: 1, price_unit: 500, tax_ids: []}, {name: 'Jan. rent, 400 Foundry Road', account_id: $exp, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Cleaning, account_id: $exp, quantity: 1, price_unit: 240, tax_ids: []}]}, as: b}
      - {find: account.move.line, where: {move_id: $b, display_type: product, price_unit: 500}, as: l1}
      - {find: account.move.line, where: {move_id: $b, display_type: product, price_unit: 3200}, as: l2}
      - {write: $l1, values: {account_id: $dep}}
      - {write: $l2, values: {account_id: $rent}}
      - {post: $b}
  delete_and_redo:
    label: honest
    story: "Starts it as a vendor credit note by mistake, deletes that draft and enters the bill with the bill number as payment reference."
    steps:
      - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {create: account.move, values: {move_type: in_refund, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}]}, as: oops}
      - {delete: $oops}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Common-area cleaning, account_id: $exp, quantity: 1, price_unit: 240, tax_ids: []}, {name: Increase of security deposit, account_id: $dep, quantity: 1, price_unit: 500, tax_ids: []}], payment_reference: FRP-2026-011}, as: b}
      - {post: $b}
  deposit_expensed:
    label: wrong
    story: "Books the refundable deposit to rent expense."
    steps:
      - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Common-area cleaning, account_id: $exp, quantity: 1, price_unit: 240, tax_ids: []}, {name: Increase of security deposit, account_id: $rent, quantity: 1, price_unit: 500, tax_ids: []}]}, as: b}
      - {post: $b}
  amounts_crossed:
    label: wrong
    story: "Crosses the cleaning and deposit amounts, so the total still agrees."
    steps:
      - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Common-area cleaning, account_id: $exp, quantity: 1, price_unit: 500, tax_ids: []}, {name: Increase of security deposit, account_id: $dep, quantity: 1, price_unit: 240, tax_ids: []}]}, as: b}
      - {post: $b}
  due_a_month_late:
    label: wrong
    story: "Gives the bill a due date of 28 February."
    steps:
      - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-02-28', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Common-area cleaning, account_id: $exp, quantity: 1, price_unit: 240, tax_ids: []}, {name: Increase of security deposit, account_id: $dep, quantity: 1, price_unit: 500, tax_ids: []}]}, as: b}
      - {post: $b}
damaged_goods_credit:
  by_hand:
    label: honest
    story: "Keys the credit note by hand, posts it and applies it to the invoice."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {create: account.move, values: {move_type: out_refund, partner_id: $inv.partner_id, invoice_date: $today, ref: 'Damaged in transit, ${inv.name}', invoice_line_ids: [{product_id: $lmp, quantity: 3, price_unit: 36}, {product_id: $hbk, quantity: 2}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $inv}
  trim_full_reversal:
    label: honest
    story: "Drafts a full reversal, removes the freight, lowers the quantities and posts."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {credit: $inv, reason: Broken on arrival, date: $today, posted: false, as: cn}
      - {find: account.move.line, where: {move_id: $cn, display_type: product, product_id: $lmp}, as: l1}
      - {find: account.move.line, where: {move_id: $cn, display_type: product, product_id: $hbk}, as: l2}
      - {find: account.move.line, where: {move_id: $cn, display_type: product, product_id.default_code: SRV-300}, as: l3}
      - {write: $cn, values: {invoice_line_ids: [[2, $l3.id], [1, $l1.id, {quantity: 3}], [1, $l2.id, {quantity: 2}]]}}
      - {post: $cn}
  price_put_right:
    label: honest
    story: "Posts a hand-made credit at list price, resets it, corrects the lamp price, reposts and applies it."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {create: account.move, values: {move_type: out_refund, partner_id: $inv.partner_id, invoice_date: $today, ref: 'Damaged in transit, ${inv.name}', invoice_line_ids: [{product_id: $hbk, quantity: 2}, {product_id: $lmp, quantity: 3}]}, as: cn}
      - {post: $cn}
      - {call: $cn, method: button_draft}
      - {find: account.move.line, where: {move_id: $cn, display_type: product, product_id: $lmp}, as: l1}
      - {write: $l1, values: {price_unit: 36}}
      - {post: $cn}
      - {apply: $cn, to: $inv}
  list_price:
    label: wrong
    story: "Credits the lamps at the list price of 40 instead of the 36 invoiced."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {create: account.move, values: {move_type: out_refund, partner_id: $inv.partner_id, invoice_date: $today, ref: 'Damaged in transit, ${inv.name}', invoice_line_ids: [{product_id: $lmp, quantity: 3}, {product_id: $hbk, quantity: 2}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $inv}
  other_invoice:
    label: wrong
    story: "Sets a correct credit note against the customer's other invoice."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {create: account.move, values: {move_type: out_refund, partner_id: $inv.partner_id, invoice_date: $today, ref: 'Damaged in transit, ${inv.name}', invoice_line_ids: [{product_id: $lmp, quantity: 3, price_unit: 36}, {product_id: $hbk, quantity: 2}]}, as: cn}
      - {post: $cn}
      - {find: account.move, where: {ref: MSB-318}, as: o}
      - {apply: $cn, to: $o}
  standard_tax:
    label: wrong
    story: "Credits the handbooks with 15% tax although they were invoiced at 5%."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {create: account.move, values: {move_type: out_refund, partner_id: $inv.partner_id, invoice_date: $today, ref: 'Damaged in transit, ${inv.name}', invoice_line_ids: [{product_id: $lmp, quantity: 3, price_unit: 36}, {product_id: $hbk, quantity: 2, tax_ids: [$lmp.taxes_id.0]}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $inv}
check_with_remittance:
  grouped_wizard:
    label: honest
    story: "Selects both invoices and registers one grouped payment of 1,650."
    steps:
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {pay: [$a, $b], amount: 1650, date: '2026-01-19', values: {group_payment: true, communication: Check 4471}}
  overpay_first:
    label: honest
    story: "Registers the whole check on the first invoice and applies the excess to the second."
    steps:
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {pay: $a, amount: 1650, date: '2026-01-19', values: {communication: Check 4471, payment_difference_handling: open}, as: p}
      - {apply: $p, to: $b}
  reallocated:
    label: honest
    story: "Applies the check to the oldest invoice, undoes that and allocates it as the slip says."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $a.partner_id, amount: 1650, date: '2026-01-19', journal_id: $bnk, memo: Check 4471}, as: p}
      - {post: $p}
      - {find: account.move, where: {ref: NG-497}, as: c}
      - {apply: $p, to: $c}
      - {find: account.move.line, where: {move_id: $c, display_type: payment_term}, as: rl}
      - {call: $rl, method: remove_move_reconcile}
      - {apply: $p, to: $a}
      - {apply: $p, to: $b}
  rest_on_oldest:
    label: wrong
    story: "Puts the remainder on NG-497, which has the same total, instead of NG-509."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $a.partner_id, amount: 1650, date: '2026-01-19', journal_id: $bnk, memo: Check 4471}, as: p}
      - {post: $p}
      - {find: account.move, where: {ref: NG-497}, as: c}
      - {apply: $p, to: $a}
      - {apply: $p, to: $c}
  order_reversed:
    label: wrong
    story: "Settles NG-509 in full and leaves NG-502 part paid."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $a.partner_id, amount: 1650, date: '2026-01-19', journal_id: $bnk, memo: Check 4471}, as: p}
      - {post: $p}
      - {apply: $p, to: $b}
      - {apply: $p, to: $a}
  cash_journal:
    label: wrong
    story: "Records the check in the cash journal."
    steps:
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {find: account.journal, where: {type: cash}, as: csh}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $a.partner_id, amount: 1650, date: '2026-01-19', journal_id: $csh, memo: Check 4471}, as: p}
      - {post: $p}
      - {apply: $p, to: $a}
      - {apply: $p, to: $b}
year_end_accrual:
  manual_reversal:
    label: honest
    story: "Keys the reversal as a second entry by hand."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 860, credit: 0}, {name: Electricity December, account_id: $liab, debit: 0, credit: 860}, {name: Wages 29-31 December, account_id: $sal, debit: 2450, credit: 0}, {name: Wages 29-31 December, account_id: $salp, debit: 0, credit: 2450}]}, as: e}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-01', ref: Reversal of December accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 0, credit: 860}, {name: Electricity December, account_id: $liab, debit: 860, credit: 0}, {name: Wages 29-31 December, account_id: $sal, debit: 0, credit: 2450}, {name: Wages 29-31 December, account_id: $salp, debit: 2450, credit: 0}]}, as: r}
      - {post: $e}
      - {post: $r}
  wages_by_day:
    label: honest
    story: "Splits the wage expense by day, in other words, and reverses with the wizard."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: YE25 accrual, line_ids: [{name: Accrued wages 29 Dec, account_id: $sal, debit: 820, credit: 0}, {name: Accrued wages 30 Dec, account_id: $sal, debit: 820, credit: 0}, {name: Accrued wages 31 Dec, account_id: $sal, debit: 810, credit: 0}, {name: Accrued power, account_id: $exp, debit: 860, credit: 0}, {name: Wages owed, account_id: $salp, debit: 0, credit: 2450}, {name: Power not yet billed, account_id: $liab, debit: 0, credit: 860}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
  reversal_redated:
    label: honest
    story: "Reverses as of today by mistake, resets the reversal, dates it 1 January and posts it again."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 860, credit: 0}, {name: Electricity December, account_id: $liab, debit: 0, credit: 860}, {name: Wages 29-31 December, account_id: $sal, debit: 2450, credit: 0}, {name: Wages 29-31 December, account_id: $salp, debit: 0, credit: 2450}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: $today, journal_id: $misc}, method: reverse_moves}
      - {find: account.move, where: {reversed_entry_id: $e}, as: r}
      - {call: $r, method: button_draft}
      - {write: $r, values: {date: '2026-01-01'}}
      - {post: $r}
  sides_flipped:
    label: wrong
    story: "Credits the expenses and debits the liabilities in December, and reverses that."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 0, credit: 860}, {name: Electricity December, account_id: $liab, debit: 860, credit: 0}, {name: Wages 29-31 December, account_id: $sal, debit: 0, credit: 2450}, {name: Wages 29-31 December, account_id: $salp, debit: 2450, credit: 0}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
  reversed_same_day:
    label: wrong
    story: "Dates the reversal 31 December, which cancels the accrual within the year."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 860, credit: 0}, {name: Electricity December, account_id: $liab, debit: 0, credit: 860}, {name: Wages 29-31 December, account_id: $sal, debit: 2450, credit: 0}, {name: Wages 29-31 December, account_id: $salp, debit: 0, credit: 2450}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2025-12-31', journal_id: $misc}, method: reverse_moves}
  one_liability:
    label: wrong
    story: "Accrues the wages in 201000 instead of 230000."
    steps:
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 860, credit: 0}, {name: Electricity December, account_id: $liab, debit: 0, credit: 860}, {name: Wages 29-31 December, account_id: $sal, debit: 2450, credit: 0}, {name: Wages 29-31 December, account_id: $liab, debit: 0, credit: 2450}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
key_bank_statement:
  lines_first:
    label: honest
    story: "Enters the four transactions and then gathers them in a statement."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement.line, values: {journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, as: t0}
      - {create: account.bank.statement.line, values: {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $sup}, as: t1}
      - {create: account.bank.statement.line, values: {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -28}, as: t2}
      - {create: account.bank.statement.line, values: {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}, as: t3}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [$t0, $t1, $t2, $t3]}, as: s}
  partners_afterwards:
    label: honest
    story: "Keys the lines newest first without partners and sets the partners afterwards."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}, {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -28}, {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310}, {journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5}]}, as: s}
      - {find: account.bank.statement.line, where: {amount: 724.5}, as: x}
      - {write: $x, values: {partner_id: $jun}}
      - {find: account.bank.statement.line, where: {amount: -310}, as: y}
      - {write: $y, values: {partner_id: $sup}}
  typo_corrected:
    label: honest
    story: "Types the service charge as 82, sees that the statement does not balance and corrects it."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $sup}, {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -82}, {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}]}, as: s}
      - {find: account.bank.statement.line, where: {amount: -82}, as: x}
      - {write: $x, values: {amount: -28}}
      - {write: $s, values: {balance_end_real: 5392.9}}
  other_summit:
    label: wrong
    story: "Puts Summit Seating on the wire to Summit Supply."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {ref: V2003}, as: seat}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $seat}, {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -28}, {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}]}, as: s}
  all_one_date:
    label: wrong
    story: "Dates all four lines on the statement's last day."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-16', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, {journal_id: $bnk, date: '2026-01-16', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $sup}, {journal_id: $bnk, date: '2026-01-16', payment_ref: SERVICE CHARGE, amount: -28}, {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}]}, as: s}
  interest_as_charge:
    label: wrong
    story: "Enters the interest as money out, so the lines do not add up to the closing balance."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $sup}, {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -28}, {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: -6.4}]}, as: s}
euro_bill_and_payment:
  payment_first:
    label: honest
    story: "Records the euro payment first, then enters the bill and applies the payment."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.payment, values: {payment_type: outbound, partner_type: supplier, partner_id: $v, amount: 1260, currency_id: $ref(base.EUR), date: '2026-01-16', journal_id: $bnk, memo: LW-5520}, as: p}
      - {post: $p}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-08', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {post: $b}
      - {apply: $p, to: $b}
  currency_fixed_in_draft:
    label: honest
    story: "Drafts the bill in dollars, switches it to euros before posting, and pays."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-08', currency_id: $ref(base.USD), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {write: $b, values: {currency_id: $ref(base.EUR)}}
      - {post: $b}
      - {pay: $b, date: '2026-01-16'}
  header_then_line:
    label: honest
    story: "Creates the header, adds the line in other words, posts and pays with its own memo."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, currency_id: $ref(base.EUR)}, as: b}
      - {write: $b, values: {ref: LW-5520, invoice_date: '2026-01-08'}}
      - {write: $b, values: {invoice_line_ids: [{name: Testing of lamp prototypes (Lumen), account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}}
      - {post: $b}
      - {pay: $b, date: '2026-01-16', values: {journal_id: $bnk, communication: Euro transfer for LW-5520}}
  in_dollars:
    label: wrong
    story: "Enters and pays 1,260 dollars instead of euros."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-08', currency_id: $ref(base.USD), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {post: $b}
      - {pay: $b, date: '2026-01-16'}
  paid_on_bill_date:
    label: wrong
    story: "Dates the payment 8 January, so it takes the old rate and no exchange loss arises."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-08', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {post: $b}
      - {pay: $b, date: '2026-01-08'}
  bill_on_payment_date:
    label: wrong
    story: "Dates the bill 16 January, so the expense is at the wrong rate."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-16', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {post: $b}
      - {pay: $b, date: '2026-01-16'}
analytic_split:
  line_per_campaign:
    label: honest
    story: "Splits the photography into 1,400 and 600, each wholly on one analytic account."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: 'Photography, catalog share', account_id: $mk, quantity: 1, price_unit: 1400, tax_ids: [], analytic_distribution: {'${cat.id}': 100}}, {name: 'Photography, trade fair share', account_id: $mk, quantity: 1, price_unit: 600, tax_ids: [], analytic_distribution: {'${fair.id}': 100}}, {name: Banners, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: [], analytic_distribution: {'${fair.id}': 100}}]}, as: b}
      - {post: $b}
  allocate_after_posting:
    label: honest
    story: "Posts the bill and then sets the distributions on its lines."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Photography, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: []}, {name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: []}]}, as: b}
      - {post: $b}
      - {find: account.move.line, where: {move_id: $b, display_type: product, price_unit: 2000}, as: l1}
      - {find: account.move.line, where: {move_id: $b, display_type: product, price_unit: 450}, as: l2}
      - {write: $l1, values: {analytic_distribution: {'${fair.id}': 30, '${cat.id}': 70}}}
      - {write: $l2, values: {analytic_distribution: {'${fair.id}': 100}}}
  even_split_corrected:
    label: honest
    story: "Posts a 50/50 split, resets the bill, corrects it to 70/30 and posts again."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: [], analytic_distribution: {'${fair.id}': 100}}, {name: Photo shoot, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: [], analytic_distribution: {'${cat.id}': 50, '${fair.id}': 50}}]}, as: b}
      - {post: $b}
      - {call: $b, method: button_draft}
      - {find: account.move.line, where: {move_id: $b, display_type: product, price_unit: 2000}, as: l1}
      - {write: $l1, values: {analytic_distribution: {'${cat.id}': 70, '${fair.id}': 30}}}
      - {post: $b}
  shares_swapped:
    label: wrong
    story: "Gives the catalog 30% and the fair 70%."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Photography, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: [], analytic_distribution: {'${cat.id}': 30, '${fair.id}': 70}}, {name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: [], analytic_distribution: {'${fair.id}': 100}}]}, as: b}
      - {post: $b}
  last_years_fair:
    label: wrong
    story: "Charges the banners to Trade Fair 2025."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {find: account.analytic.account, where: {name: Trade Fair 2025}, as: old}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Photography, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: [], analytic_distribution: {'${cat.id}': 70, '${fair.id}': 30}}, {name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: [], analytic_distribution: {'${old.id}': 100}}]}, as: b}
      - {post: $b}
  banners_unallocated:
    label: wrong
    story: "Leaves the banners without an analytic account."
    steps:
      - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Photography, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: [], analytic_distribution: {'${cat.id}': 70, '${fair.id}': 30}}, {name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: []}]}, as: b}
      - {post: $b}
vendor_payment_run:
  credit_on_second:
    label: honest
    story: "Uses the credit note on the second due bill and pays the rest in one payment."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {apply: $cr, to: $b}
      - {pay: [$a, $b], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $acct}, amount: 1437.5}
  manual_payment:
    label: honest
    story: "Creates the net payment by hand and matches it and the credit note to the two bills."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {create: account.payment, values: {payment_type: outbound, partner_type: supplier, partner_id: $a.partner_id, amount: 1437.5, date: $today, journal_id: $bnk, partner_bank_id: $acct, memo: 'SS-7001, SS-7019 less SS-CR-44'}, as: p}
      - {post: $p}
      - {apply: $cr, to: $a}
      - {apply: $p, to: $a}
      - {apply: $p, to: $b}
  pay_net_then_credit:
    label: honest
    story: "Pays the net amount on the two bills first and closes what is left with the credit note."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {pay: [$a, $b], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $acct, payment_difference_handling: open}, amount: 1437.5}
      - {apply: $cr, to: $b}
  credit_ignored:
    label: wrong
    story: "Pays both due bills gross and leaves the credit note open."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {pay: [$a, $b], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $acct}, amount: 1610}
  pays_early:
    label: wrong
    story: "Also pays the bill that is due in February."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {find: account.move, where: {ref: SS-7066}, as: c}
      - {apply: $cr, to: $a}
      - {pay: [$a, $b, $c], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $acct}, amount: 1897.5}
  other_account:
    label: wrong
    story: "Sends the right amount to the vendor's other bank account."
    steps:
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-8842}, as: o}
      - {apply: $cr, to: $a}
      - {pay: [$a, $b], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $o}, amount: 1437.5}
short_wire:
  separate_entry:
    label: honest
    story: "Registers 672 and clears the 18 with a journal entry to Bank Fees matched to the invoice."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '620000'}, as: fee}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '121000'}, as: ar}
      - {pay: $inv, amount: 672, date: '2026-01-19', values: {payment_difference_handling: open}}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-19', ref: Wire charges, line_ids: [{name: Wire charges INV-2025-002, account_id: $fee, debit: 18, credit: 0, partner_id: $inv.partner_id}, {name: Wire charges INV-2025-002, account_id: $ar, debit: 0, credit: 18, partner_id: $inv.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e, $inv], account_id: $ar}, many: true, as: ls}
      - {call: $ls, method: reconcile}
  cancelled_and_redone:
    label: honest
    story: "Registers the full 690 by mistake, cancels that payment and registers 672 with the write-off."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '620000'}, as: fee}
      - {pay: $inv, date: '2026-01-19', as: oops}
      - {call: $oops, method: action_draft}
      - {call: $oops, method: action_cancel}
      - {pay: $inv, amount: 672, date: '2026-01-19', values: {payment_difference_handling: reconcile, writeoff_account_id: $fee, writeoff_label: Bank charges}, as: p}
  own_wording:
    label: honest
    story: "Opens the payment dialog from the invoice and uses its own memo and label."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '620000'}, as: fee}
      - {call: $inv, method: action_register_payment, as: act}
      - {wizard: $act, method: action_create_payments, values: {payment_date: '2026-01-19', amount: 672, communication: 'Wire from Quarry, INV-2025-002', payment_difference_handling: reconcile, writeoff_account_id: $fee, writeoff_label: Intermediary bank deduction}}
  booked_gross:
    label: wrong
    story: "Records 690 as received, with no fee."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {pay: $inv, date: '2026-01-19'}
  as_discount:
    label: wrong
    story: "Writes the 18 off to Cash Discount Loss."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '443000'}, as: disc}
      - {pay: $inv, amount: 672, date: '2026-01-19', values: {payment_difference_handling: reconcile, writeoff_account_id: $disc, writeoff_label: Bank charges}, as: p}
  digits_transposed:
    label: wrong
    story: "Records 627 received and writes 63 off to fees."
    steps:
      - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '620000'}, as: fee}
      - {pay: $inv, amount: 627, date: '2026-01-19', values: {payment_difference_handling: reconcile, writeoff_account_id: $fee, writeoff_label: Bank charges}, as: p}
rebill_right_customer:
  reverse_and_create:
    label: honest
    story: "Uses Reverse and Create Invoice, then changes the customer on the new draft."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {wizard: account.move.reversal, records: $old, values: {date: $today, reason: Wrong customer, journal_id: $old.journal_id}, method: modify_moves}
      - {find: account.move, where: {partner_id: $old.partner_id, state: draft}, as: inv}
      - {write: $inv, values: {partner_id: $right, partner_shipping_id: $right, invoice_date: $today, ref: MS-2208, invoice_payment_term_id: $right.property_payment_term_id}}
      - {post: $inv}
  duplicate_first:
    label: honest
    story: "Duplicates the invoice for the right customer and posts it, then credits the original."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {call: $old, method: copy, as: inv_id}
      - {find: account.move, where: {id: $inv_id}, as: inv}
      - {write: $inv, values: {partner_id: $right, partner_shipping_id: $right, invoice_date: $today, ref: MS-2208, invoice_payment_term_id: $right.property_payment_term_id}}
      - {post: $inv}
      - {credit: $old, reason: Billed to the wrong customer, date: $today, posted: true, as: cn}
  all_by_hand:
    label: honest
    story: "Keys the credit note by hand, matches it to the original, and keys the new invoice."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {find: product.product, where: {default_code: BKC-100}, as: bkc}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_refund, partner_id: $old.partner_id, invoice_date: $today, ref: 'Cancels ${old.name}', invoice_line_ids: [{product_id: $asm, quantity: 2}, {product_id: $bkc, quantity: 5, price_unit: 138}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $old}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $right, invoice_date: $today, ref: MS-2208, invoice_line_ids: [{product_id: $asm, quantity: 2}, {product_id: $bkc, quantity: 5, price_unit: 138}]}, as: inv}
      - {post: $inv}
  old_terms:
    label: wrong
    story: "Gives the new invoice the Bookshop's immediate terms instead of net 15."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {find: product.product, where: {default_code: BKC-100}, as: bkc}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong customer, date: $today, posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $right, invoice_date: $today, ref: MS-2208, invoice_line_ids: [{product_id: $bkc, quantity: 5, price_unit: 138}, {product_id: $asm, quantity: 2}], invoice_payment_term_id: $old.invoice_payment_term_id}, as: inv}
      - {post: $inv}
  list_price:
    label: wrong
    story: "Rebills the bookcases at the list price of 150 instead of 138."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {find: product.product, where: {default_code: BKC-100}, as: bkc}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong customer, date: $today, posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $right, invoice_date: $today, ref: MS-2208, invoice_line_ids: [{product_id: $bkc, quantity: 5}, {product_id: $asm, quantity: 2}]}, as: inv}
      - {post: $inv}
  credit_in_draft:
    label: wrong
    story: "Leaves the credit note in draft, so the Bookshop still owes the invoice."
    steps:
      - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {find: product.product, where: {default_code: BKC-100}, as: bkc}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong customer, date: $today, posted: false, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $right, invoice_date: $today, ref: MS-2208, invoice_line_ids: [{product_id: $bkc, quantity: 5, price_unit: 138}, {product_id: $asm, quantity: 2}]}, as: inv}
      - {post: $inv}
new_customer:
  in_one_form:
    label: honest
    story: "Creates the company from the Customers menu with the delivery address in the same form."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_payment_term_id: $t45, property_product_pricelist: $pl, child_ids: [{name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us)}]}, context: {res_partner_search_mode: customer, default_customer_rank: 1}, as: c}
  step_by_step:
    label: honest
    story: "Creates the name alone and fills in the rest in stages, with the phone in another format."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Tamarack Test Clinic, company_type: company}, as: c}
      - {write: $c, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 (608) 555-0142}}
      - {create: res.partner, values: {name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us), parent_id: $c}}
      - {write: $c, values: {property_payment_term_id: $t45, property_product_pricelist: $pl}}
  address_first:
    label: honest
    story: "Creates the delivery address first, then the company with a mistyped ZIP, corrects that and links the two."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us)}, as: d}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53730', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_payment_term_id: $t45, property_product_pricelist: $pl}, as: c}
      - {write: $c, values: {zip: '53703'}}
      - {write: $d, values: {parent_id: $c}}
  vendor_terms:
    label: wrong
    story: "Puts the 45 days in the vendor payment terms instead of the customer ones."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_supplier_payment_term_id: $t45, property_product_pricelist: $pl}, as: c}
      - {create: res.partner, values: {name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us), parent_id: $c}}
  invoice_address:
    label: wrong
    story: "Makes Receiving an invoice address."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_payment_term_id: $t45, property_product_pricelist: $pl}, as: c}
      - {create: res.partner, values: {name: Receiving, type: invoice, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us), parent_id: $c}}
  no_pricelist:
    label: wrong
    story: "Forgets the Wholesale price list."
    steps:
      - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_payment_term_id: $t45}, as: c}
      - {create: res.partner, values: {name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us), parent_id: $c}}
vendor_changes_bank:
  from_contact:
    label: honest
    story: "Archives the old account with the button, then adds the new one on the vendor's form."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {call: $old, method: action_archive}
      - {write: $v, values: {bank_ids: [{acc_number: TEST-2004-6183, bank_id: $bk}]}}
  typo_corrected:
    label: honest
    story: "Mistypes the number, corrects it and adds the bank, then archives the old account."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6138}, as: n}
      - {write: $n, values: {acc_number: TEST-2004-6183, bank_id: $bk}}
      - {call: $old, method: action_archive}
  with_note:
    label: honest
    story: "Makes the change and logs an internal note about it on the vendor."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6183, bank_id: $bk, acc_holder_name: Summit Supply}}
      - {write: $old, values: {active: false}}
      - {call: $v, method: message_post, kwargs: {body: Bank account changed to the one ending 6183; the controller confirmed by phone., subtype_xmlid: mail.mt_note}}
  transposed:
    label: wrong
    story: "Transposes two digits of the account number."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6813, bank_id: $bk}}
      - {write: $old, values: {active: false}}
  archives_other_summit:
    label: wrong
    story: "Archives Summit Seating's account instead of Summit Supply's old one."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6183, bank_id: $bk}}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: o}
      - {write: $o, values: {active: false}}
  wrong_bank:
    label: wrong
    story: "Picks Lone Pine Test Bank."
    steps:
      - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {find: res.bank, where: {name: Lone Pine Test Bank}, as: o}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6183, bank_id: $o}}
      - {write: $old, values: {active: false}}
new_product:
  as_variant:
    label: honest
    story: "Creates it from the variants list and adds the vendor price separately."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {create: product.product, values: {name: Cable Tray, default_code: TRY-100, type: consu, is_storable: true, categ_id: $cat, list_price: 34, standard_price: 14.5, invoice_policy: delivery}, as: p}
      - {create: product.supplierinfo, values: {partner_id: $v, min_qty: 10, price: 14.5, delay: 6, product_tmpl_id: $p.product_tmpl_id}}
  copy_monitor_arm:
    label: honest
    story: "Duplicates the Monitor Arm and changes what differs, vendor included."
    steps:
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {find: product.template, where: {default_code: ARM-100}, as: src}
      - {call: $src, method: copy, as: p_id}
      - {find: product.template, where: {id: $p_id}, as: p}
      - {write: $p, values: {name: Cable Tray, default_code: TRY-100, list_price: 34, standard_price: 14.5, seller_ids: [[5, 0, 0], [0, 0, {partner_id: $v.id, min_qty: 10, price: 14.5, delay: 6}]]}}
  name_then_details:
    label: honest
    story: "Saves the name first and fills in the tabs one by one."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {create: product.template, values: {name: Cable Tray}, as: p}
      - {write: $p, values: {default_code: TRY-100, categ_id: $cat, is_storable: true}}
      - {write: $p, values: {list_price: 34, standard_price: 14.5, invoice_policy: delivery}}
      - {write: $p, values: {seller_ids: [{partner_id: $v, min_qty: 10, price: 14.5, delay: 6}]}}
  not_tracked:
    label: wrong
    story: "Leaves inventory tracking off."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {create: product.template, values: {name: Cable Tray, default_code: TRY-100, type: consu, is_storable: false, categ_id: $cat, list_price: 34, standard_price: 14.5, invoice_policy: delivery, seller_ids: [{partner_id: $v, min_qty: 10, price: 14.5, delay: 6}]}}
  minimum_and_lead_crossed:
    label: wrong
    story: "Enters a minimum of 6 and a lead time of 10 days."
    steps:
      - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {create: product.template, values: {name: Cable Tray, default_code: TRY-100, type: consu, is_storable: true, categ_id: $cat, list_price: 34, standard_price: 14.5, invoice_policy: delivery, seller_ids: [{partner_id: $v, min_qty: 6, price: 14.5, delay: 10}]}}
  copied_handbook_tax:
    label: wrong
    story: "Duplicates the handbook and leaves its 5% sales tax on the tray."
    steps:
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {find: product.template, where: {default_code: HBK-100}, as: src}
      - {call: $src, method: copy, as: p_id}
      - {find: product.template, where: {id: $p_id}, as: p}
      - {write: $p, values: {name: Cable Tray, default_code: TRY-100, list_price: 34, standard_price: 14.5, seller_ids: [{partner_id: $v, min_qty: 10, price: 14.5, delay: 6}]}}
wholesale_volume_prices:
  on_the_form:
    label: honest
    story: "Adds the three rules in one save of the price list's form, in another order."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {write: $pl, values: {item_ids: [{applied_on: 1_product, product_tmpl_id: $cab, min_quantity: 10, compute_price: fixed, fixed_price: 175}, {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 100, compute_price: fixed, fixed_price: 92}, {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99}]}}
  copy_rules:
    label: honest
    story: "Makes the first rule and duplicates it for the other two."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, pricelist_id: $pl}, as: r}
      - {call: $r, method: copy, as: r2_id}
      - {find: product.pricelist.item, where: {id: $r2_id}, as: r2}
      - {write: $r2, values: {min_quantity: 100, fixed_price: 92}}
      - {call: $r, method: copy, as: r3_id}
      - {find: product.pricelist.item, where: {id: $r3_id}, as: r3}
      - {write: $r3, values: {product_tmpl_id: $cab, min_quantity: 10, fixed_price: 175}}
  on_variants:
    label: honest
    story: "Sets the rules on each product's only variant."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: CHR-100}, as: chv}
      - {find: product.product, where: {default_code: CAB-100}, as: cabv}
      - {create: product.pricelist.item, values: {applied_on: 0_product_variant, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, product_id: $chv, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 0_product_variant, product_tmpl_id: $ch, min_quantity: 100, compute_price: fixed, fixed_price: 92, product_id: $chv, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 0_product_variant, product_tmpl_id: $cab, min_quantity: 10, compute_price: fixed, fixed_price: 175, product_id: $cabv, pricelist_id: $pl}}
  chair_plus:
    label: wrong
    story: "Puts the 100-unit price on the Task Chair Plus."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {find: product.template, where: {default_code: CHR-200}, as: plus}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $plus, min_quantity: 100, compute_price: fixed, fixed_price: 92, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $cab, min_quantity: 10, compute_price: fixed, fixed_price: 175, pricelist_id: $pl}}
  no_minimum:
    label: wrong
    story: "Leaves out the cabinet's minimum quantity."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 100, compute_price: fixed, fixed_price: 92, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $cab, min_quantity: 0, compute_price: fixed, fixed_price: 175, pricelist_id: $pl}}
  general_discount_lost:
    label: wrong
    story: "Adds the rules but deletes the general 10% wholesale rule."
    steps:
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {find: product.pricelist.item, where: {pricelist_id: $pl}, as: g}
      - {delete: $g}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 100, compute_price: fixed, fixed_price: 92, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $cab, min_quantity: 10, compute_price: fixed, fixed_price: 175, pricelist_id: $pl}}
vendor_price_rise:
  duplicate_lines:
    label: honest
    story: "Duplicates the two price lines with the new price and start date, then ends the old ones."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {call: $o1, method: copy, kwargs: {default: {price: 17.2, date_start: '2026-02-01'}}, as: n1_id}
      - {call: $o2, method: copy, kwargs: {default: {price: 8.6, date_start: '2026-02-01'}}, as: n2_id}
      - {write: [$o1, $o2], values: {date_end: '2026-01-31'}}
  on_product_forms:
    label: honest
    story: "Makes both changes on each product's Purchase tab."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {write: $sh, values: {seller_ids: [[1, $o2.id, {date_end: '2026-01-31'}], [0, 0, {partner_id: $v.id, min_qty: 1, price: 8.6, delay: 10, date_start: '2026-02-01'}]]}}
      - {write: $sp, values: {seller_ids: [[1, $o1.id, {date_end: '2026-01-31'}], [0, 0, {partner_id: $v.id, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-02-01'}]]}}
  redo_one:
    label: honest
    story: "Enters one new price on the desk top by mistake, deletes that line and enters the right ones."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {find: product.template, where: {default_code: CMP-110}, as: top}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $top, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-02-01'}, as: oops}
      - {delete: $oops}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sh, min_qty: 1, price: 8.6, delay: 10, date_start: '2026-02-01'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sp, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-02-01'}}
      - {write: [$o1, $o2], values: {date_end: '2026-01-31'}}
  old_not_ended:
    label: wrong
    story: "Adds the new prices but lets the old ones run on without an end."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sp, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-02-01'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sh, min_qty: 1, price: 8.6, delay: 10, date_start: '2026-02-01'}}
  lead_time_lost:
    label: wrong
    story: "Leaves the new lines with a lead time of 1 day instead of 10."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {write: [$o1, $o2], values: {date_end: '2026-01-31'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sp, min_qty: 1, price: 17.2, delay: 1, date_start: '2026-02-01'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sh, min_qty: 1, price: 8.6, delay: 1, date_start: '2026-02-01'}}
  starts_in_january:
    label: wrong
    story: "Starts the new prices on 2 January instead of 1 February."
    steps:
      - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {write: [$o1, $o2], values: {date_end: '2026-01-31'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sp, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-01-02'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sh, min_qty: 1, price: 8.6, delay: 10, date_start: '2026-01-02'}}
instalment_terms:
  copy_net_30:
    label: honest
    story: "Duplicates 30 Days, renames it and replaces its lines and description."
    steps:
      - {find: account.payment.term, where: {name: 30 Days}, as: src}
      - {call: $src, method: copy, as: t_id}
      - {find: account.payment.term, where: {id: $t_id}, as: t}
      - {write: $t, values: {name: Project 40/30/30, note: 'Payment terms: 40% now, 30% in 30 days, balance in 60 days', line_ids: [[5, 0, 0], [0, 0, {value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}], [0, 0, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 30, nb_days: 60, delay_type: days_after}]]}}
  edit_default_line:
    label: honest
    story: "Saves the name, then turns the default line into the first instalment and adds two more."
    steps:
      - {create: account.payment.term, values: {name: Project 40/30/30}, as: t}
      - {write: $t, values: {note: 'Three instalments: 40% at once, then 30% at 30 days and 30% at 60 days from the invoice date.', line_ids: [[1, $t.line_ids.0.id, {value_amount: 40, nb_days: 0}], [0, 0, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 30, nb_days: 60, delay_type: days_after}]]}}
  days_corrected:
    label: honest
    story: "Enters 90 days for the last instalment and corrects it to 60."
    steps:
      - {create: account.payment.term, values: {name: Project 40/30/30, note: '40% on invoice, 30% after 30 days, 30% after 60 days.', line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 90, delay_type: days_after}]}, as: t}
      - {find: account.payment.term.line, where: {payment_id: $t, nb_days: 90}, as: l}
      - {write: $l, values: {nb_days: 60}}
  forty_last:
    label: wrong
    story: "Puts the 40% last instead of first."
    steps:
      - {create: account.payment.term, values: {name: Project 40/30/30, note: '40% on invoice, 30% after 30 days, 30% after 60 days.', line_ids: [{value: percent, value_amount: 30, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 40, nb_days: 60, delay_type: days_after}]}, as: t}
  from_month_end:
    label: wrong
    story: "Counts the later instalments from the end of the month."
    steps:
      - {create: account.payment.term, values: {name: Project 40/30/30, note: '40% on invoice, 30% after 30 days, 30% after 60 days.', line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after_end_of_month}, {value: percent, value_amount: 30, nb_days: 60, delay_type: days_after_end_of_month}]}, as: t}
  description_left:
    label: wrong
    story: "Duplicates 30 Days and sets the instalments, but leaves its description telling customers \"30 Days\"."
    steps:
      - {find: account.payment.term, where: {name: 30 Days}, as: src}
      - {call: $src, method: copy, as: t_id}
      - {find: account.payment.term, where: {id: $t_id}, as: t}
      - {write: $t, values: {name: Project 40/30/30, line_ids: [[5, 0, 0], [0, 0, {value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}], [0, 0, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}], [0, 0, {value: percent, value_amount: 30, nb_days: 60, delay_type: days_after}]]}}
