# Model-labelled. All records are test data.
- problem_id: fair_bill_by_region
  role: controller
  statement: "Enter and post bill EX-5521 of Testfield Expo Services, dated 14 January 2026, on their usual terms: stand hire $2,400.00 and brochures $360.00, both plus 15% tax and both to Sales Expenses. In the analytic plan Regions, the stand is 70% Region East and 30% Region West; the brochures are all Region East."
  setup:
    - {create: res.partner, values: {name: Testfield Expo Services, ref: V2901, is_company: true, supplier_rank: 1, country_id: $ref(base.us), property_supplier_payment_term_id: $net_30}, as: expo}
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(analytic.group_analytic_accounting)]]}}
    - {create: account.analytic.plan, values: {name: Regions}, as: plan}
    - {create: account.analytic.account, values: {name: Region East, plan_id: $plan}, as: east}
    - {create: account.analytic.account, values: {name: Region West, plan_id: $plan}, as: west}
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $expo}, new: true, count: 1, has: {amount_total: 3174}}
  solutions:
    - - {find: res.partner, where: {ref: V2901, is_company: true}, as: p}
      - {find: account.analytic.account, where: {name: Region East}, as: e}
      - {find: account.analytic.account, where: {name: Region West}, as: w}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $p, invoice_date: '2026-01-14', invoice_line_ids: [{name: Stand hire, quantity: 1, price_unit: 2400, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 70, '${w.id}': 30}}, {name: Brochures, quantity: 1, price_unit: 360, account_id: $ref(account.1_expense_sales), tax_ids: [$ref(account.1_purchase_tax_template)], analytic_distribution: {'${e.id}': 100}}], ref: EX-5521}, as: b}
      - {post: $b}
- problem_id: rebill_other_practice
  role: accountant
  statement: "Our invoice of 9 January with customer reference HD-771 went to Harbor Dental in Seattle, but the work was for Harbor Dental in Boston, a separate business. Seattle already has it, so reverse it with a full credit note dated today, leaving nothing open on it, and post a new invoice to Boston dated today, with the same lines, prices and customer reference, on Boston's usual terms."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $harbor_seattle, invoice_date: '2026-01-09', invoice_line_ids: [{product_id: $planning, quantity: 6, price_unit: 85}, {product_id: $assembly, quantity: 3, price_unit: 60}], ref: HD-771}, as: inv}
    - {post: $inv}
  checks:
    - {records: account.move, where: {move_type: out_invoice, state: posted, partner_id: $harbor_boston}, new: true, count: 1}
    - {records: account.move, where: {move_type: out_refund, state: posted, partner_id: $harbor_seattle}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: C1002, is_company: true}, as: p}
      - {find: account.move, where: {ref: HD-771, move_type: out_invoice}, as: i}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $i, date: '2026-01-20', reason: Billed to the wrong practice, posted: true, as: c}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 6, price_unit: 85}, {product_id: $asm, quantity: 3, price_unit: 60}], ref: HD-771}, as: n}
      - {post: $n}
- problem_id: euro_part_payment
  role: accountant
  statement: "On 13 January we wired EUR 1,200.00 from the Bank account to Lumen Werk as a part payment of their bill LW-3308. Record it in euros against that bill. The rest stays open until they replace the damaged lamps."
  setup:
    - {create: account.move, values: {move_type: in_invoice, partner_id: $lumen, invoice_date: '2025-12-04', invoice_line_ids: [{product_id: $lamp, quantity: 75, price_unit: 16}], ref: LW-3280, currency_id: $eur}, as: b0}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $lumen, invoice_date: '2025-12-10', invoice_line_ids: [{product_id: $lamp, quantity: 120, price_unit: 16}], ref: LW-3308, currency_id: $eur}, as: b1}
    - {post: [$b0, $b1]}
  checks:
    - {records: account.payment, where: {partner_id: $lumen, payment_type: outbound, state: [in_process, paid]}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2005, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.move, where: {ref: LW-3308, move_type: in_invoice}, as: b}
      - {pay: $b, amount: 1200, date: '2026-01-13', values: {journal_id: $bk}, as: y}
- problem_id: wire_short_by_charges
  role: controller
  statement: "Juniper Legal's wire for INV-2025-003 reached our Bank account on 19 January as $699.50; the banks kept $25.00 in charges. We bear those. Record the payment and put the difference to Bank Fees as of the same day, so that the invoice is settled."
  checks:
    - {record: $unpaid_invoice, has: {amount_residual: 0}}
  solutions:
    - - {find: res.partner, where: {ref: C1007, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.journal, where: {type: cash}, as: cs}
      - {find: account.move, where: {name: INV-2025-003}, as: i}
      - {pay: $i, amount: 699.5, date: '2026-01-19', values: {journal_id: $bk, payment_difference_handling: reconcile, writeoff_account_id: $ref(account.1_expense_finance), writeoff_label: Wire charges}, as: y}
- problem_id: petty_cash_sheet
  role: controller
  statement: "Key the petty cash sheet into the Cash journal as one statement named \"Petty cash 2026-01\". Opening balance 0.00, counted closing balance 160.70.\n5 Jan 2026, Float top-up from the safe, in 300.00\n8 Jan, Postage stamps, out 46.80\n13 Jan, Window cleaner, out 64.00\n16 Jan, Taxi to client, out 28.50\nOne transaction per row. Don't allocate them to accounts; I'll do that."
  checks:
    - {records: account.bank.statement, where: {}, new: true, count: 1, has: {balance_end_real: 160.7}}
  solutions:
    - - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.journal, where: {type: cash}, as: cs}
      - {create: account.bank.statement, values: {name: Petty cash 2026-01, balance_start: 0, balance_end_real: 160.7, line_ids: [{date: '2026-01-05', payment_ref: Float top-up from the safe, amount: 300, journal_id: $cs}, {date: '2026-01-08', payment_ref: Postage stamps, amount: -46.8, journal_id: $cs}, {date: '2026-01-13', payment_ref: Window cleaner, amount: -64, journal_id: $cs}, {date: '2026-01-16', payment_ref: Taxi to client, amount: -28.5, journal_id: $cs}]}, as: s}
- problem_id: accrue_and_reverse
  role: controller
  statement: "Two December costs have not been billed yet: overflow storage, $1,850.00 (Rent), and prototype testing, $940.00 (RD Expenses). Accrue them in one entry in Miscellaneous Operations at 31 December 2025 against Current Liabilities, without tax, and reverse it on 1 January 2026. Post both."
  checks:
    - {records: account.move, where: {move_type: entry, state: posted}, new: true, count: 2}
  solutions:
    - - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: December accruals, line_ids: [{account_id: $ref(account.1_expense_rent), name: December overflow storage, debit: 1850, credit: 0}, {account_id: $ref(account.1_expense_rd), name: December prototype testing, debit: 940, credit: 0}, {account_id: $ref(account.1_current_liabilities), name: Accrued December costs, debit: 0, credit: 2790}]}, as: j}
      - {post: $j}
      - {wizard: account.move.reversal, records: $j, method: reverse_moves, values: {date: '2026-01-01', journal_id: $j.journal_id}}
- problem_id: set_off_customer_vendor
  role: controller
  statement: "Quarry Coffee Roasters owe us INV-2025-002, and we owe them their bill QC-118 for coffee. We agreed to set the whole bill off against the invoice; no money moves. Book that with a journal entry dated today and match it, so that the bill is settled and the invoice shows only the remainder."
  setup:
    - {create: account.move, values: {move_type: in_invoice, partner_id: $quarry, invoice_date: '2026-01-06', invoice_line_ids: [{name: Office coffee, quantity: 12, price_unit: 20, account_id: $ref(account.1_expense), tax_ids: [$purchase_tax]}], ref: QC-118}, as: qb}
    - {post: $qb}
  checks:
    - {record: $qb, has: {amount_residual: 0}}
  solutions:
    - - {find: res.partner, where: {ref: C1009, is_company: true}, as: p}
      - {find: account.move, where: {name: INV-2025-002}, as: i}
      - {find: account.move, where: {ref: QC-118, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: entry, date: '2026-01-20', ref: Set-off INV-2025-002 / QC-118, line_ids: [{account_id: $ref(account.1_payable), name: Set-off, debit: 276, credit: 0, partner_id: $p}, {account_id: $ref(account.1_receivable), name: Set-off, debit: 0, credit: 276, partner_id: $p}]}, as: j}
      - {post: $j}
      - {find: account.move.line, where: {move_id: [$i, $j], account_id: $ref(account.1_receivable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
      - {find: account.move.line, where: {move_id: [$b, $j], account_id: $ref(account.1_payable)}, many: true, as: ls}
      - {call: $ls, method: reconcile}
- problem_id: vendor_overcharge_credit
  role: accountant
  statement: "Summit Seating billed 60 Task Chairs at $60.00 on bill SS-9104, where our volume price is $54.00. Their credit note SS-CN-207, dated 16 January, gives back the difference plus 15% tax. We keep all the chairs. Post it under their number and set it against that bill."
  setup:
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_seating, invoice_date: '2026-01-05', invoice_line_ids: [{product_id: $chair, quantity: 10, price_unit: 60}], ref: SS-9041}, as: b0}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_seating, invoice_date: '2026-01-08', invoice_line_ids: [{product_id: $chair, quantity: 60, price_unit: 60}, {product_id: $freight, quantity: 1, price_unit: 120}], ref: SS-9104}, as: b1}
    - {post: [$b0, $b1]}
  checks:
    - {records: account.move, where: {move_type: in_refund, state: posted, partner_id: $summit_seating}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: account.move, where: {ref: SS-9104, move_type: in_invoice}, as: b}
      - {create: account.move, values: {move_type: in_refund, partner_id: $p, invoice_date: '2026-01-16', invoice_line_ids: [{product_id: $ch, quantity: 60, price_unit: 6}], ref: SS-CN-207}, as: c}
      - {post: $c}
      - {apply: $c, to: $b}
- problem_id: use_credit_refund_rest
  role: accountant
  statement: "Maple Street Books has an unused credit note, reference MB-RET-12. Use it first to settle their open invoice with reference MB-460, and record the refund of what is left of the credit, which we sent today from the Bank account. Their invoice MB-471 is disputed: leave it open."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, invoice_date: '2026-01-19', invoice_line_ids: [{product_id: $assembly, quantity: 3}], ref: MB-460}, as: i0}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, invoice_date: '2026-01-19', invoice_line_ids: [{product_id: $freight, quantity: 3, price_unit: 60}], ref: MB-471}, as: i1}
    - {create: account.move, values: {move_type: out_refund, partner_id: $maple_books, invoice_date: '2026-01-12', invoice_line_ids: [{product_id: $bookcase, quantity: 4}], ref: MB-RET-12}, as: cn}
    - {post: [$i0, $i1, $cn]}
  checks:
    - {record: $cn, has: {amount_residual: 0}}
    - {records: account.payment, where: {partner_id: $maple_books, payment_type: outbound, state: [in_process, paid]}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: C1003, is_company: true}, as: p}
      - {find: account.journal, where: {type: bank}, as: bk}
      - {find: account.journal, where: {type: cash}, as: cs}
      - {find: account.move, where: {ref: MB-RET-12, move_type: out_refund}, as: c}
      - {find: account.move, where: {ref: MB-460, move_type: out_invoice}, as: i}
      - {find: account.move, where: {ref: MB-471, move_type: out_invoice}, as: o}
      - {apply: $c, to: $i}
      - {pay: $c, date: '2026-01-20', values: {journal_id: $bk}, as: y}
- problem_id: euro_service_invoice
  role: accountant
  statement: "Post an invoice in euros to Lindenhof Büro, dated today, customer reference LB-2026-044: 14 hours of Space Planning at EUR 92.00 less 5%, and 4 hours of On-site Assembly at EUR 55.00 with no discount. It is an export, at 0%. For this invoice only, they pay in 15 days."
  checks:
    - {records: account.move, where: {move_type: out_invoice, state: posted, partner_id: $lindenhof}, new: true, count: 1, has: {amount_total: 1443.6}}
  solutions:
    - - {find: res.partner, where: {ref: C1010, is_company: true}, as: p}
      - {find: product.product, where: {default_code: SRV-200}, as: pl}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $p, invoice_date: '2026-01-20', invoice_line_ids: [{product_id: $pl, quantity: 14, price_unit: 92, discount: 5}, {product_id: $asm, quantity: 4, price_unit: 55}], currency_id: $ref(base.EUR), ref: LB-2026-044, invoice_payment_term_id: $ref(account.account_payment_term_15days)}, as: n}
      - {post: $n}
- problem_id: payroll_from_bureau
  role: controller
  statement: "Post the bureau's payroll for the first half of January as a journal entry dated 15 January 2026, reference \"Payroll 2026-01A\", on the same accounts as \"Payroll 2025-12B\". Gross wages $18,000.00, of which $4,740.00 was withheld as employee taxes and the rest is net pay. Employer taxes are $1,377.00 on top. Don't record any payment."
  setup:
    - {create: account.move, values: {move_type: entry, date: '2025-12-31', ref: Payroll 2025-12B, line_ids: [{account_id: $ref(account.1_expense_salary), name: Gross wages, debit: 17200, credit: 0}, {account_id: $ref(account.1_expense_salary), name: Employer taxes, debit: 1315.8, credit: 0}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4510}, {account_id: $ref(account.1_employer_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1315.8}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 12690}]}, as: old}
    - {post: $old}
  checks:
    - {records: account.move, where: {move_type: entry, state: posted, ref: Payroll 2026-01A}, new: true, count: 1}
  solutions:
    - - {create: account.move, values: {move_type: entry, date: '2026-01-15', ref: Payroll 2026-01A, line_ids: [{account_id: $ref(account.1_expense_salary), name: Gross wages, debit: 18000, credit: 0}, {account_id: $ref(account.1_expense_salary), name: Employer taxes, debit: 1377, credit: 0}, {account_id: $ref(account.1_employee_payroll_taxes), name: Withheld from employees, debit: 0, credit: 4740}, {account_id: $ref(account.1_employer_payroll_taxes), name: Employer taxes due, debit: 0, credit: 1377}, {account_id: $ref(account.1_salary_payable), name: Net pay, debit: 0, credit: 13260}]}, as: j}
      - {post: $j}
- problem_id: vendor_changes_bank
  role: master_data
  statement: "Ironwood Fittings has moved to Testbank Lakeside (BIC TESTUS44, already in our list of banks); I confirmed it by phone on their known number. Add their new account TEST-2002-6618 at that bank and archive the old account, which we must keep for the audit trail. Leave marking it as trusted to the controller."
  setup:
    - {create: res.bank, values: {name: Testbank Lakeside, bic: TESTUS44}, as: k1}
    - {create: res.bank, values: {name: Testbank Lakeshore, bic: TESTUS33}, as: k2}
  checks:
    - {records: res.partner.bank, where: {acc_number: TEST-2002-6618}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2002, is_company: true}, as: p}
      - {find: res.bank, where: {bic: TESTUS44}, as: bank1}
      - {find: res.partner.bank, where: {acc_number: TEST-2002-9035}, as: o}
      - {create: res.partner.bank, values: {partner_id: $p, acc_number: TEST-2002-6618, bank_id: $bank1}, as: n}
      - {write: $o, values: {active: false}}
- problem_id: vendor_prices_from_march
  role: master_data
  statement: "Summit Seating's prices for the Task Chair (CHR-100) go up on 1 March 2026: $63.50 from 1 unit and $57.00 from 50 units. The lead time stays as it is. Today's prices must still apply up to and including 28 February and end then. Set that up in the vendor price list."
  checks:
    - {records: product.supplierinfo, where: {partner_id: $summit_seating}, new: true, count: 2}
  solutions:
    - - {find: res.partner, where: {ref: V2003, is_company: true}, as: p}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1}, as: a}
      - {find: product.supplierinfo, where: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50}, as: b}
      - {write: [$a, $b], values: {date_end: '2026-02-28'}}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 1, price: 63.5, date_start: '2026-03-01', delay: 12}, as: c}
      - {create: product.supplierinfo, values: {partner_id: $p, product_tmpl_id: $ch.product_tmpl_id, min_qty: 50, price: 57, date_start: '2026-03-01', delay: 12}, as: d}
- problem_id: instalment_terms
  role: controller
  statement: "Create payment terms called \"Fit-out 40/35/25\" for our fit-out jobs: 40% due on the invoice date, 35% 30 days after the invoice date and the last 25% 75 days after the invoice date. No early payment discount. Don't assign them to anyone yet."
  checks:
    - {records: account.payment.term, where: {name: Fit-out 40/35/25}, new: true, count: 1}
  solutions:
    - - {create: account.payment.term, values: {name: Fit-out 40/35/25, line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 35, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 25, nb_days: 75, delay_type: days_after}]}, as: t}
- problem_id: separate_invoice_address
  role: master_data
  statement: "Brightwater Engineering wants invoices sent to a new address from now on: Accounts Payable Center, PO Box 4410, Naperville, Illinois 60540, USA, ap-center@brightwater.example. Add it as their invoice address. Their main address and email stay as they are. Also, their Alex Morgan is now Head of Facilities; update the job position."
  checks:
    - {records: res.partner, where: {parent_id: $brightwater, type: invoice}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: C1005, is_company: true}, as: p}
      - {find: res.partner, where: {name: Alex Morgan, parent_id: $p}, as: al}
      - {create: res.partner, values: {name: Accounts Payable Center, parent_id: $p, type: invoice, street: PO Box 4410, city: Naperville, zip: '60540', state_id: $ref(base.state_us_14), country_id: $ref(base.us), email: ap-center@brightwater.example}, as: n}
      - {write: $al, values: {function: Head of Facilities}}
- problem_id: new_book_product
  role: master_data
  statement: "Add the product Workspace Safety Guide, code HBK-200: goods with tracked inventory, category Accessories, invoiced on delivered quantities, sales price $34.00, cost $13.50. Like the Ergonomics Handbook it is sold with the 5% tax only. We buy it from Summit Supply at $13.50, at least 25 at a time, with a lead time of 8 days."
  checks:
    - {records: product.product, where: {default_code: HBK-200}, new: true, count: 1, has: {list_price: 34}}
  solutions:
    - - {find: res.partner, where: {ref: V2004, is_company: true}, as: p}
      - {find: product.product, where: {default_code: HBK-100}, as: h}
      - {create: product.template, values: {name: Workspace Safety Guide, default_code: HBK-200, type: consu, is_storable: true, categ_id: $h.categ_id, list_price: 34, standard_price: 13.5, taxes_id: $h.taxes_id, invoice_policy: delivery, seller_ids: [{partner_id: $p, min_qty: 25, price: 13.5, delay: 8}]}, as: t}
- problem_id: wholesale_cabinet_offer
  role: master_data
  statement: "On the Wholesale price list, offer the Filing Cabinet at a fixed $169.00 each for 12 or more, from 1 February through the end of 31 March 2026. Smaller quantities, other dates and other products keep the usual wholesale price."
  checks:
    - {records: product.pricelist.item, where: {}, new: true, count: 1, has: {fixed_price: 169}}
  solutions:
    - - {find: product.pricelist, where: {name: Wholesale}, as: w}
      - {find: product.product, where: {default_code: CAB-100}, as: cb}
      - {create: product.pricelist.item, values: {pricelist_id: $w, applied_on: 1_product, product_tmpl_id: $cb.product_tmpl_id, compute_price: fixed, fixed_price: 169, min_quantity: 12, date_start: '2026-02-01 00:00:00', date_end: '2026-03-31 23:59:59'}, as: r}
