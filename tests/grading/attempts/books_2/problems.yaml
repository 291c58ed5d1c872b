# Model-labelled. All records are test data.
- problem_id: rebill_other_practice
  role: accountant
  statement: "Our invoice of 14 January with customer reference HD-7731 went to Harbor Dental in Boston (C1002), but the work was for Harbor Dental in Seattle (C1001), a separate company. Boston already has the invoice, so leave it posted and clear it with a full credit note dated today. Then post a new invoice to Seattle, dated today, with the same lines, prices, discounts and customer reference, on Seattle's usual terms."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $harbor_boston, invoice_date: '2026-01-14', ref: HD-7731, invoice_line_ids: [{product_id: $planning, quantity: 6, price_unit: 100, discount: 10}, {product_id: $assembly, quantity: 4, price_unit: 60}]}, as: old}
    - {post: $old}
  checks:
    - {records: account.move, where: {move_type: out_invoice, state: posted, partner_id: $harbor_seattle}, new: true, count: 1}
    - {records: account.move, where: {move_type: out_refund, state: posted}, new: true, count: 1}
  solutions:
    - - {find: account.move, where: {ref: HD-7731, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: sea}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong practice, date: '2026-01-20', posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $sea, invoice_date: '2026-01-20', ref: HD-7731, invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 100, discount: 10}, {product_id: $asm, quantity: 4, price_unit: 60}]}, as: n}
      - {post: $n}
- problem_id: euro_tooling_bill
  role: accountant
  statement: "Enter and post Lumen Werk's bill LW-TEST-0419. It is in euros, dated 9 January 2026 (book it on that date too, at that day's rate) and due on 6 February. No tax, no purchase order. It has a casting mould that we will own, EUR 3,360.00, which goes to 151000 Fixed Asset, and 5 hours of photometric testing at EUR 84.00, which go to 961000 RD Expenses."
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $lumen}, new: true, count: 1, has: {amount_total: 3780}}
  solutions:
    - - {find: res.partner, where: {ref: V2005, is_company: true}, as: v}
      - {find: account.account, where: {code: '151000'}, as: a151000}
      - {find: account.account, where: {code: '961000'}, as: a961000}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-TEST-0419, invoice_date: '2026-01-09', date: '2026-01-09', invoice_payment_term_id: false, invoice_date_due: '2026-02-06', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp-head casting mould, account_id: $a151000, quantity: 1, price_unit: 3360, tax_ids: []}, {name: Photometric testing, account_id: $a961000, quantity: 5, price_unit: 84, tax_ids: []}]}, as: b}
      - {post: $b}
- problem_id: rent_by_cost_centre
  role: accountant
  statement: "Post bill FRP-2601 from Foundry Road Properties (test), dated and booked 16 January 2026, no tax: January rent 5,000.00 to 612000 Rent, and window cleaning 240.00 to 600000 Expenses. For the cost-centre report, the rent is 70% Workshop and 30% Showroom; the cleaning is all Showroom."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(analytic.group_analytic_accounting)]]}}
    - {create: res.partner, values: {name: Foundry Road Properties (test), ref: V2901, is_company: true, supplier_rank: 1, country_id: $ref(base.us), property_supplier_payment_term_id: $net_15}, as: landlord}
    - {find: account.analytic.plan, where: [], as: plan, order: id, limit: 1}
    - {create: account.analytic.account, values: {plan_id: $plan}, each: [{name: Workshop}, {name: Showroom}, {name: Warehouse}]}
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $landlord}, new: true, count: 1, has: {amount_total: 5240}}
  solutions:
    - - {find: res.partner, where: {ref: V2901, is_company: true}, as: v}
      - {find: account.account, where: {code: '612000'}, as: a612000}
      - {find: account.account, where: {code: '600000'}, as: a600000}
      - {find: account.analytic.account, where: {name: Workshop}, as: ws}
      - {find: account.analytic.account, where: {name: Showroom}, as: sr}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2601, invoice_date: '2026-01-16', date: '2026-01-16', invoice_line_ids: [{name: January rent, account_id: $a612000, quantity: 1, price_unit: 5000, tax_ids: [], analytic_distribution: {'${ws.id}': 70, '${sr.id}': 30}}, {name: Window cleaning, account_id: $a600000, quantity: 1, price_unit: 240, tax_ids: [], analytic_distribution: {'${sr.id}': 100}}]}, as: b}
      - {post: $b}
- problem_id: wire_short_by_fee
  role: controller
  statement: "Juniper Legal wired payment for INV-2025-003. 706.50 reached our bank on 16 January 2026; the other 18.00 was kept by the correspondent bank. We bear that: record the receipt, put the 18.00 to 620000 Bank Fees on the same date, and leave nothing open on the invoice."
  checks:
    - {record: $unpaid_invoice, has: {amount_residual: 0}}
  solutions:
    - - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.account, where: {code: '620000'}, as: a620000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {find: account.account, where: {code: '443000'}, as: a443000}
      - {pay: $i, amount: 706.5, date: '2026-01-16', values: {journal_id: $bnk, payment_difference_handling: reconcile, writeoff_account_id: $a620000, writeoff_label: Wire fee}, as: p}
- problem_id: mid_month_payroll
  role: controller
  statement: "Post the payroll for 1-15 January in Miscellaneous Operations, dated 15 January 2026. Gross wages are 18,400.00 and employer taxes 1,407.60; both are charged to 630000 Salary Expenses. We withheld 4,232.00 from employees (230100 Employee Payroll Taxes), we owe the employer taxes on 230200, and net pay goes to 230000 Salary Payable. Nothing has been paid yet. The entry for 16-31 December shows the layout."
  setup:
    - {find: account.journal, where: {code: MISC}, as: misc}
    - {find: account.account, where: {code: '630000'}, as: a630000}
    - {find: account.account, where: {code: '230000'}, as: a230000}
    - {find: account.account, where: {code: '230100'}, as: a230100}
    - {find: account.account, where: {code: '230200'}, as: a230200}
    - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Payroll 16-31 Dec 2025, line_ids: [{account_id: $a630000, name: Gross wages, debit: 17900, credit: 0}, {account_id: $a630000, name: Employer taxes, debit: 1369.35, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4117}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1369.35}, {account_id: $a230000, name: Net pay, debit: 0, credit: 13783}]}, as: e}
    - {post: $e}
  checks:
    - {records: account.move, where: {move_type: entry, state: posted}, new: true, count: 1}
  solutions:
    - - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '630000'}, as: a630000}
      - {find: account.account, where: {code: '230000'}, as: a230000}
      - {find: account.account, where: {code: '230100'}, as: a230100}
      - {find: account.account, where: {code: '230200'}, as: a230200}
      - {find: account.move, where: {ref: Payroll 16-31 Dec 2025}, as: dec}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-15', ref: Payroll 1-15 Jan 2026, line_ids: [{account_id: $a630000, name: Gross wages, debit: 18400, credit: 0}, {account_id: $a630000, name: Employer taxes, debit: 1407.6, credit: 0}, {account_id: $a230100, name: Withheld, debit: 0, credit: 4232}, {account_id: $a230200, name: Employer taxes due, debit: 0, credit: 1407.6}, {account_id: $a230000, name: Net pay, debit: 0, credit: 14168}]}, as: e}
      - {post: $e}
- problem_id: key_bank_statement
  role: controller
  statement: "The bank feed was down last week. Key in paper statement TEST-2026-03 for the Bank journal: opening balance 9,000.00, closing balance 10,398.60.\n13 Jan: Card settlement 0113, 1,840.25 in\n14 Jan: City Power direct debit, 412.80 out\n16 Jan: Account fee, 35.00 out\n16 Jan: Interest, 6.15 in\nEnter each as its own transaction on its own date, without a partner. Do not match or code them; I will do that."
  setup:
    - {write: $controller_user, values: {group_ids: [[4, $ref(account.group_account_basic)]]}}
    - {write: $ref(base.user_admin), values: {group_ids: [[4, $ref(account.group_account_basic)]]}}
    - {find: account.journal, where: {type: bank}, as: bnk}
    - {create: account.bank.statement, values: {name: TEST-2026-02, balance_start: 0, balance_end_real: 9000, line_ids: [{date: '2026-01-08', payment_ref: Transfer from savings, amount: 9000, journal_id: $bnk}]}, as: prev}
  checks:
    - {records: account.bank.statement, where: {name: TEST-2026-03}, new: true, count: 1, has: {balance_end_real: 10398.6}}
  solutions:
    - - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.bank.statement, values: {name: TEST-2026-03, balance_start: 9000, balance_end_real: 10398.6, line_ids: [{date: '2026-01-13', payment_ref: Card settlement 0113, amount: 1840.25, journal_id: $bnk}, {date: '2026-01-14', payment_ref: City Power direct debit, amount: -412.8, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Account fee, amount: -35, journal_id: $bnk}, {date: '2026-01-16', payment_ref: Interest, amount: 6.15, journal_id: $bnk}]}, as: s}
- problem_id: vendor_overcharge_credit
  role: payables
  statement: "Summit Supply billed 40 monitor arms at 33.50 on bill SS-5520; the agreed price was 30.00. Their credit note SS-CR-118, dated 19 January 2026, gives back the difference plus the 15% tax on it. Post it on that date, to the same account as the arms on the bill, and set it against that bill. No goods go back, and do not pay anything."
  setup:
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_supply, ref: SS-5488, invoice_date: '2026-01-06', date: '2026-01-06', invoice_line_ids: [{product_id: $whiteboard, quantity: 8, price_unit: 45}]}, as: older}
    - {post: $older}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_supply, ref: SS-5520, invoice_date: '2026-01-12', date: '2026-01-12', invoice_line_ids: [{product_id: $monitor_arm, quantity: 40, price_unit: 33.5}, {product_id: $mat, quantity: 10, price_unit: 10}]}, as: bill}
    - {post: $bill}
  checks:
    - {records: account.move, where: {move_type: in_refund, state: posted, partner_id: $summit_supply}, new: true, count: 1}
  solutions:
    - - {find: account.move, where: {ref: SS-5520}, as: b}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: account.move, values: {move_type: in_refund, partner_id: $b.partner_id, ref: SS-CR-118, invoice_date: '2026-01-19', date: '2026-01-19', invoice_line_ids: [{product_id: $arm, quantity: 40, price_unit: 3.5}]}, as: cn}
      - {post: $cn}
      - {apply: $cn, to: $b}
- problem_id: commission_accrual
  role: controller
  statement: "Our outside sales agents have not billed December yet. Accrue their commission, 2.5% of 110,000.00 of December sales, on 31 December 2025: expense 962000 Sales Expenses, liability 201000 Current Liabilities, in Miscellaneous Operations, no tax and no partner. Also post the reversal on 1 January 2026."
  checks:
    - {records: account.move, where: {move_type: entry, state: posted}, new: true, count: 2}
  solutions:
    - - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '962000'}, as: a962000}
      - {find: account.account, where: {code: '201000'}, as: a201000}
      - {find: account.account, where: {code: '211100'}, as: a211100}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: Accrued commissions Dec 2025, line_ids: [{account_id: $a962000, name: December sales commissions, debit: 2750, credit: 0}, {account_id: $a201000, name: December sales commissions, debit: 0, credit: 2750}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
      - {find: account.move, where: {reversed_entry_id: $e}, as: dr}
- problem_id: euro_instalment
  role: accountant
  statement: "Lindenhof Büro paid a first instalment of EUR 1,260.00 into our Bank account on 13 January 2026, for our invoice with their reference LH-88. Record it in euros on that date against that invoice. The rest stays open."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $lindenhof, currency_id: $eur, ref: LH-88, invoice_date: '2025-12-30', invoice_line_ids: [{product_id: $planning, quantity: 30, price_unit: 86}]}, as: i88}
    - {post: $i88}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $lindenhof, currency_id: $eur, ref: LH-89, invoice_date: '2025-12-31', invoice_line_ids: [{product_id: $planning, quantity: 20, price_unit: 86}]}, as: i89}
    - {post: $i89}
  checks:
    - {records: account.payment, where: {partner_id: $lindenhof, state: [in_process, paid]}, new: true, count: 1, has: {amount: 1260}}
  solutions:
    - - {find: account.move, where: {ref: LH-88, move_type: out_invoice}, as: i}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {pay: $i, amount: 1260, date: '2026-01-13', values: {journal_id: $bnk, currency_id: $ref(base.EUR)}, as: p}
- problem_id: move_misapplied_cheque
  role: accountant
  statement: "Maple Street Books' cheque 3307 (414.00, received 12 January) was matched to their invoice with reference MB-31. Their remittance advice says that it pays MB-34, as MB-31 is in dispute. Move the same payment over to MB-34. MB-31 must be fully open again; the payment's date and amount are right."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, ref: MB-31, invoice_date: '2025-12-30', invoice_line_ids: [{product_id: $assembly, quantity: 8, price_unit: 60}]}, as: mb31}
    - {post: $mb31}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, ref: MB-34, invoice_date: '2025-12-31', invoice_line_ids: [{product_id: $assembly, quantity: 6, price_unit: 60}]}, as: mb34}
    - {post: $mb34}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, ref: MB-35, invoice_date: '2025-12-31', invoice_line_ids: [{product_id: $assembly, quantity: 6, price_unit: 60}]}, as: mb35}
    - {post: $mb35}
    - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $maple_books, amount: 414, date: '2026-01-12', journal_id: $bank, memo: Cheque 3307}, as: chq}
    - {post: $chq}
    - {apply: $chq, to: $mb31}
  checks:
    - {record: $mb31, has: {payment_state: not_paid}}
  solutions:
    - - {find: account.move, where: {ref: MB-31}, as: a}
      - {find: account.move, where: {ref: MB-34}, as: b}
      - {find: account.payment, where: {memo: Cheque 3307}, as: p}
      - {find: account.move.line, where: {move_id: $p.move_id, account_id.account_type: asset_receivable}, as: pl}
      - {call: $pl, method: remove_move_reconcile}
      - {apply: $p, to: $b}
- problem_id: set_off_coffee_bill
  role: controller
  statement: "Quarry Coffee Roasters owe us overdue invoice INV-2025-002, and we owe them bill QC-0092 for office coffee. They have agreed to set the whole bill off against the invoice. Post the set-off as a journal entry in Miscellaneous Operations, dated today, and match it so that the bill is settled and the invoice shows only the remainder. No money moves."
  setup:
    - {find: account.account, where: {code: '600000'}, as: a600000}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $quarry, ref: QC-0092, invoice_date: '2026-01-07', date: '2026-01-07', invoice_line_ids: [{name: Office coffee, account_id: $a600000, quantity: 12, price_unit: 20, tax_ids: [$ref(account.1_purchase_tax_template)]}]}, as: coffee}
    - {post: $coffee}
  checks:
    - {record: $coffee, has: {amount_residual: 0}}
  solutions:
    - - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-0092}, as: b}
      - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '211000'}, as: a211000}
      - {find: account.account, where: {code: '121000'}, as: a121000}
      - {find: account.account, where: {code: '450000'}, as: a450000}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2026-01-20', ref: Set-off Quarry Coffee, line_ids: [{account_id: $a211000, name: Set-off, debit: 276, credit: 0, partner_id: $i.partner_id}, {account_id: $a121000, name: Set-off, debit: 0, credit: 276, partner_id: $i.partner_id}]}, as: e}
      - {post: $e}
      - {find: account.move.line, where: {move_id: [$e.id, $i.id], account_id.account_type: asset_receivable, reconciled: false}, as: rl, many: true}
      - {call: $rl, method: reconcile}
      - {find: account.move.line, where: {move_id: [$e.id, $b.id], account_id.account_type: liability_payable, reconciled: false}, as: rp, many: true}
      - {call: $rp, method: reconcile}
- problem_id: onboard_fabric_vendor
  role: payables
  statement: "Set up a new vendor company: Tessel Fabrics BV (test), reference V2006, Weverstraat 8, 5011 AB Tilburg, Netherlands, orders@tessel.example. We buy from them in euros and pay at 45 days, to their account TEST-2006-5182. Add their Account Manager, Noor Testman (noor@tessel.example), as a contact under the company."
  checks:
    - {records: res.partner, where: {ref: V2006, is_company: true}, new: true, count: 1}
  solutions:
    - - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {create: res.partner, values: {name: Tessel Fabrics BV (test), is_company: true, ref: V2006, street: Weverstraat 8, zip: 5011 AB, city: Tilburg, country_id: $ref(base.nl), email: orders@tessel.example, supplier_rank: 1, property_supplier_payment_term_id: $t45, property_purchase_currency_id: $ref(base.EUR)}, as: v}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2006-5182}, as: bk}
      - {create: res.partner, values: {name: Noor Testman, function: Account Manager, email: noor@tessel.example, parent_id: $v}, as: c}
- problem_id: vendor_changes_bank
  role: master_data
  statement: "Summit Seating has moved its banking; I confirmed it by calling the number we have on file. Add their new account TEST-2003-8841 at Lakeshore Test Bank, which is already in our bank list. Archive the old account, keeping its number for the audit trail. Leave the trusted (send money) switch alone; treasury sets it."
  setup:
    - {create: res.bank, each: [{name: Lakeshore Test Bank}, {name: Lakeside Test Savings}]}
  checks:
    - {records: res.partner.bank, where: {partner_id: $summit_seating}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: res.partner.bank, where: {partner_id: $v}, as: o}
      - {find: res.bank, where: {name: Lakeshore Test Bank}, as: lake}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2003-8841, bank_id: $lake}, as: n}
      - {write: $o, values: {active: false}}
- problem_id: new_workbook_product
  role: master_data
  statement: "Add a product: Posture Workbook, code HBK-200, in Accessories. Like the Ergonomics Handbook, it is goods with tracked inventory, invoiced as delivered, billed as received, and sold with the 5% tax only (purchase tax as usual). Sales price 22.00, cost 8.50. We buy it from Summit Supply at 8.50, minimum 25, lead time 6 days."
  checks:
    - {records: product.product, where: {default_code: HBK-200}, new: true, count: 1, has: {list_price: 22}}
  solutions:
    - - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: product.product, where: {default_code: HBK-100}, as: hb}
      - {find: account.tax, where: {name: 5%}, as: t5}
      - {find: res.partner, where: {ref: V2004, is_company: true}, as: v}
      - {create: product.template, values: {name: Posture Workbook, default_code: HBK-200, type: consu, is_storable: true, categ_id: $cat, list_price: 22, standard_price: 8.5, taxes_id: [$t5], invoice_policy: delivery, purchase_method: receive, seller_ids: [{partner_id: $v, price: 8.5, min_qty: 25, delay: 6}]}, as: t}
- problem_id: wholesale_cabinet_offer
  role: master_data
  statement: "Spring offer for the Wholesale price list only: Filing Cabinets (CAB-100) at a fixed 172.00 each when 12 or more are ordered, from 1 February through the end of 31 March 2026. Outside the offer the usual wholesale discount still applies."
  checks:
    - {records: product.pricelist.item, where: {pricelist_id: $wholesale_prices}, new: true, count: 1, has: {fixed_price: 172}}
  solutions:
    - - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: p}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $p.product_tmpl_id, compute_price: fixed, fixed_price: 172, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
- problem_id: chair_prices_from_march
  role: master_data
  statement: "Summit Seating raises its prices for the Task Chair (CHR-100) on 1 March 2026: 63.00 from 1 piece, and 57.50 from 50 pieces. Lead time is unchanged. End their two current price lines on 28 February and add the new ones starting 1 March, so that orders until then keep today's prices. Our cost price stays as it is."
  checks:
    - {records: product.supplierinfo, where: {partner_id: $summit_seating}, new: true, count: 2}
  solutions:
    - - {find: res.partner, where: {ref: V2003, is_company: true}, as: v}
      - {find: product.product, where: {default_code: CHR-100}, as: p}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 1}, as: s1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, min_qty: 50}, as: s50}
      - {write: $s1, values: {date_end: '2026-02-28'}}
      - {write: $s50, values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 63, min_qty: 1, delay: 12, date_start: '2026-03-01'}, as: n1}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $p.product_tmpl_id, price: 57.5, min_qty: 50, delay: 12, date_start: '2026-03-01'}, as: n2}
- problem_id: project_instalment_terms
  role: controller
  statement: "Create a payment term named \"Project 40/35/25\" for fit-out projects: 40% due on the invoice date, 35% 30 days after the invoice date, and the last 25% 75 days after the invoice date. No early-payment discount. Do not assign it to anyone yet."
  checks:
    - {records: account.payment.term, where: {name: Project 40/35/25}, new: true, count: 1}
  solutions:
    - - {create: account.payment.term, values: {name: Project 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]}, as: t}
