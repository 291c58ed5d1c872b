# Model-labelled. All records are test data.
- problem_id: service_invoice
  role: accountant
  statement: "Please invoice Harbor Dental in Boston for last week's job; there is no sales order. It is 6 hours of Space Planning and 4 hours of On-site Assembly at list price, with a 25% discount on the assembly only. Date the invoice 16 January 2026, put their PO number HB-7731 in the customer reference, keep their usual terms and tax, and post it."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $harbor_boston, invoice_date: '2025-12-30', ref: HB-7602, invoice_line_ids: [{product_id: $planning, quantity: 2}, {product_id: $assembly, quantity: 3}]}, as: earlier}
    - {post: $earlier}
  checks:
    - {records: account.move, where: {move_type: out_invoice, state: posted, partner_id: $harbor_boston}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {name: Harbor Dental, city: Boston}, as: cust}
      - {find: product.product, where: {default_code: SRV-200}, as: plan}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $cust, invoice_date: '2026-01-16', ref: HB-7731, invoice_line_ids: [{product_id: $plan, quantity: 6}, {product_id: $asm, quantity: 4, discount: 25}]}, as: inv}
      - {post: $inv}
- problem_id: landlord_bill
  role: accountant
  statement: "Enter and post bill FRP-2026-011 from our landlord, Foundry Road Test Properties, dated 5 January 2026 and due 31 January 2026. It has January's rent, 3,200.00 (account 612000), common-area cleaning, 240.00 (600000), and an increase of our security deposit, 500.00, which is refundable and goes to 191000. None of it carries tax. Don't pay it yet."
  setup:
    - {create: res.partner, values: {name: Foundry Road Test Properties, is_company: true, supplier_rank: 1, ref: V2090, country_id: $ref(base.us)}, as: landlord}
    - {find: account.account, where: {code: '612000'}, as: a1}
    - {find: account.account, where: {code: '600000'}, as: a2}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $landlord, ref: FRP-2025-212, invoice_date: '2025-12-05', invoice_date_due: '2025-12-31', invoice_line_ids: [{name: Rent December 2025, account_id: $a1, quantity: 1, price_unit: 3100, tax_ids: []}, {name: Common-area cleaning, account_id: $a2, quantity: 1, price_unit: 240, tax_ids: []}]}, as: dec}
    - {post: $dec}
    - {pay: $dec, date: '2025-12-29'}
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $landlord}, new: true, count: 1, has: {amount_total: 3940}}
  solutions:
    - - {find: res.partner, where: {name: Foundry Road Test Properties}, as: v}
      - {find: account.account, where: {code: '612000'}, as: rent}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '191000'}, as: dep}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: FRP-2026-011, invoice_date: '2026-01-05', invoice_payment_term_id: false, invoice_date_due: '2026-01-31', invoice_line_ids: [{name: Rent January 2026, account_id: $rent, quantity: 1, price_unit: 3200, tax_ids: []}, {name: Common-area cleaning, account_id: $exp, quantity: 1, price_unit: 240, tax_ids: []}, {name: Increase of security deposit, account_id: $dep, quantity: 1, price_unit: 500, tax_ids: []}]}, as: b}
      - {post: $b}
- problem_id: damaged_goods_credit
  role: accountant
  statement: "Maple Street Books reports that 3 of the desk lamps and 2 of the handbooks on invoice ${sold.name} arrived damaged. They are throwing them away, so nothing comes back. Issue one credit note, dated today, for those items at the prices and taxes we invoiced, post it and set it against that invoice. The freight stays charged."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, invoice_date: '2026-01-09', ref: MSB-311, invoice_line_ids: [{product_id: $lamp, quantity: 10, price_unit: 36}, {product_id: $handbook, quantity: 8}, {product_id: $freight, quantity: 1}]}, as: sold}
    - {post: $sold}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_books, invoice_date: '2026-01-14', ref: MSB-318, invoice_line_ids: [{product_id: $mat, quantity: 12}]}, as: other}
    - {post: $other}
  checks:
    - {records: account.move, where: {move_type: out_refund, state: posted, partner_id: $maple_books}, new: true, count: 1}
  solutions:
    - - {find: account.move, where: {partner_id.name: Maple Street Books, move_type: out_invoice, name: INV-2026-002}, as: inv}
      - {find: product.product, where: {default_code: LMP-100}, as: lmp}
      - {find: product.product, where: {default_code: HBK-100}, as: hbk}
      - {credit: $inv, quantities: {LMP-100: 3, HBK-100: 2}, reason: Damaged in transit, date: $today, posted: true, as: cn}
- problem_id: check_with_remittance
  role: accountant
  statement: "Northgate Interiors' check 4471 for 1,650.00 went into our bank on 19 January. Their remittance slip says: the invoice for their order NG-502 in full, and the rest as a part payment of the invoice for NG-509. Record it as one payment with the memo \"Check 4471\" and allocate it as they say. What is unpaid stays open."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $northgate, invoice_date: '2026-01-02', ref: NG-497, invoice_line_ids: [{product_id: $planning, quantity: 8, price_unit: 100}]}, as: i0}
    - {post: $i0}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $northgate, invoice_date: '2026-01-06', ref: NG-502, invoice_line_ids: [{product_id: $planning, quantity: 10, price_unit: 100}]}, as: i1}
    - {post: $i1}
    - {create: account.move, values: {move_type: out_invoice, partner_id: $northgate, invoice_date: '2026-01-12', ref: NG-509, invoice_line_ids: [{product_id: $planning, quantity: 8, price_unit: 100}]}, as: i2}
    - {post: $i2}
  checks:
    - {records: account.payment, where: {partner_id: $northgate, state: [in_process, paid]}, new: true, count: 1, has: {amount: 1650}}
  solutions:
    - - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: NG-502}, as: a}
      - {find: account.move, where: {ref: NG-509}, as: b}
      - {create: account.payment, values: {payment_type: inbound, partner_type: customer, partner_id: $a.partner_id, amount: 1650, date: '2026-01-19', journal_id: $bnk, memo: Check 4471}, as: p}
      - {post: $p}
      - {apply: $p, to: $a}
      - {apply: $p, to: $b}
- problem_id: year_end_accrual
  role: controller
  statement: "Book the December accruals in one entry in Miscellaneous Operations, dated 31 December 2025: electricity not yet billed, 860.00 (expense 600000, accrued in 201000), and wages for 29-31 December, 2,450.00 (expense 630000, accrued in 230000). No tax. Then reverse the entry as of 1 January 2026. Both entries should be posted."
  checks:
    - {records: account.move, where: {move_type: entry, state: posted}, new: true, count: 2}
  solutions:
    - - {find: account.journal, where: {code: MISC}, as: misc}
      - {find: account.account, where: {code: '600000'}, as: exp}
      - {find: account.account, where: {code: '201000'}, as: liab}
      - {find: account.account, where: {code: '630000'}, as: sal}
      - {find: account.account, where: {code: '230000'}, as: salp}
      - {create: account.move, values: {move_type: entry, journal_id: $misc, date: '2025-12-31', ref: December 2025 accruals, line_ids: [{name: Electricity December, account_id: $exp, debit: 860, credit: 0}, {name: Electricity December, account_id: $liab, debit: 0, credit: 860}, {name: Wages 29-31 December, account_id: $sal, debit: 2450, credit: 0}, {name: Wages 29-31 December, account_id: $salp, debit: 0, credit: 2450}]}, as: e}
      - {post: $e}
      - {wizard: account.move.reversal, records: $e, values: {date: '2026-01-01', journal_id: $misc}, method: reverse_moves}
- problem_id: key_bank_statement
  role: controller
  statement: "The bank feed is down, so please key in statement TEST-2026-W03 on the Bank journal. Opening balance 5,000.00, closing balance 5,392.90.\n- 13 Jan 2026, ACH JUNIPER LEGAL, 724.50 in (Juniper Legal)\n- 14 Jan 2026, WIRE SUMMIT SUPPLY, 310.00 out (Summit Supply)\n- 15 Jan 2026, SERVICE CHARGE, 28.00 out\n- 16 Jan 2026, INTEREST, 6.40 in\nSet the partner on the two lines that have one. Don't match or code anything; I will do that."
  checks:
    - {records: account.bank.statement, where: {name: TEST-2026-W03}, new: true, count: 1, has: {balance_end_real: 5392.9}}
  solutions:
    - - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: res.partner, where: {name: Juniper Legal}, as: jun}
      - {find: res.partner, where: {name: Summit Supply}, as: sup}
      - {create: account.bank.statement, values: {name: TEST-2026-W03, balance_start: 5000, balance_end_real: 5392.9, line_ids: [{journal_id: $bnk, date: '2026-01-13', payment_ref: ACH JUNIPER LEGAL, amount: 724.5, partner_id: $jun}, {journal_id: $bnk, date: '2026-01-14', payment_ref: WIRE SUMMIT SUPPLY, amount: -310, partner_id: $sup}, {journal_id: $bnk, date: '2026-01-15', payment_ref: SERVICE CHARGE, amount: -28}, {journal_id: $bnk, date: '2026-01-16', payment_ref: INTEREST, amount: 6.4}]}, as: s}
- problem_id: euro_bill_and_payment
  role: accountant
  statement: "Lumen Werk GmbH's bill LW-5520, dated 8 January 2026, never got entered: EUR 1,260.00 for lamp prototype testing, no tax, account 961000. We paid it in full, in euros, from the Bank account on 16 January. Enter and post the bill and record the payment against it. Use the exchange rates that are in the system."
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $lumen}, new: true, count: 1, has: {amount_total: 1260, amount_residual: 0}}
  solutions:
    - - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: account.account, where: {code: '961000'}, as: rd}
      - {find: account.journal, where: {type: bank}, as: bnk}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: LW-5520, invoice_date: '2026-01-08', currency_id: $ref(base.EUR), invoice_line_ids: [{name: Lamp prototype testing, account_id: $rd, quantity: 1, price_unit: 1260, tax_ids: []}]}, as: b}
      - {post: $b}
      - {pay: $b, date: '2026-01-16'}
- problem_id: analytic_split
  role: controller
  statement: "Enter and post Pixel Test Studio's bill PX-884, dated 15 January 2026, all on account 962000 and without tax: photography, 2,000.00, and banner printing, 450.00. For the analytic accounts, the photography is 70% Catalog 2026 and 30% Trade Fair 2026; the banners are all Trade Fair 2026."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(analytic.group_analytic_accounting)]]}}
    - {find: account.analytic.plan, where: {parent_id: false}, limit: 1, order: id, as: plan}
    - {write: $plan, values: {name: Campaigns}}
    - {create: account.analytic.account, values: {plan_id: $plan}, each: [{name: Catalog 2026}, {name: Trade Fair 2025}, {name: Trade Fair 2026}]}
    - {create: res.partner, values: {name: Pixel Test Studio, is_company: true, supplier_rank: 1, country_id: $ref(base.us)}, as: studio}
  checks:
    - {records: account.move, where: {move_type: in_invoice, state: posted, partner_id: $studio}, new: true, count: 1, has: {amount_total: 2450}}
  solutions:
    - - {find: res.partner, where: {name: Pixel Test Studio}, as: v}
      - {find: account.account, where: {code: '962000'}, as: mk}
      - {find: account.analytic.account, where: {name: Catalog 2026}, as: cat}
      - {find: account.analytic.account, where: {name: Trade Fair 2026}, as: fair}
      - {create: account.move, values: {move_type: in_invoice, partner_id: $v, ref: PX-884, invoice_date: '2026-01-15', invoice_line_ids: [{name: Photography, account_id: $mk, quantity: 1, price_unit: 2000, tax_ids: [], analytic_distribution: {'${cat.id}': 70, '${fair.id}': 30}}, {name: Banner printing, account_id: $mk, quantity: 1, price_unit: 450, tax_ids: [], analytic_distribution: {'${fair.id}': 100}}]}, as: b}
      - {post: $b}
- problem_id: vendor_payment_run
  role: payables
  statement: "Pay Summit Seating today for every bill of theirs that is due on or before 25 January, less their open credit note, which should be used up against those bills. Make it a single payment from Bank to their account ending in 1268. Bills due later can wait."
  setup:
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_seating, ref: SS-7001, invoice_date: '2025-12-15', invoice_line_ids: [{name: Chair repairs, quantity: 1, price_unit: 800, tax_ids: [$purchase_tax]}]}, as: b1}
    - {post: $b1}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_seating, ref: SS-7019, invoice_date: '2025-12-24', invoice_line_ids: [{name: Chair repairs, quantity: 1, price_unit: 600, tax_ids: [$purchase_tax]}]}, as: b2}
    - {post: $b2}
    - {create: account.move, values: {move_type: in_invoice, partner_id: $summit_seating, ref: SS-7066, invoice_date: '2026-01-12', invoice_line_ids: [{name: Chair repairs, quantity: 1, price_unit: 400, tax_ids: [$purchase_tax]}]}, as: b3}
    - {post: $b3}
    - {create: account.move, values: {move_type: in_refund, partner_id: $summit_seating, ref: SS-CR-44, invoice_date: '2026-01-06', invoice_line_ids: [{name: Chair repairs, quantity: 1, price_unit: 150, tax_ids: [$purchase_tax]}]}, as: c1}
    - {post: $c1}
    - {create: res.partner.bank, values: {partner_id: $summit_seating, acc_number: TEST-2003-8842, sequence: 20}}
  checks:
    - {records: account.payment, where: {partner_id: $summit_seating, payment_type: outbound, state: [in_process, paid]}, new: true, count: 1}
  solutions:
    - - {find: account.journal, where: {type: bank}, as: bnk}
      - {find: account.move, where: {ref: SS-7001}, as: a}
      - {find: account.move, where: {ref: SS-7019}, as: b}
      - {find: account.move, where: {ref: SS-CR-44}, as: cr}
      - {find: res.partner.bank, where: {acc_number: TEST-2003-1268}, as: acct}
      - {apply: $cr, to: $a}
      - {pay: [$a, $b], date: $today, values: {group_payment: true, journal_id: $bnk, partner_bank_id: $acct}, amount: 1437.5}
- problem_id: short_wire
  role: controller
  statement: "Quarry Coffee Roasters finally wired the money for INV-2025-002. 672.00 reached our Bank account on 19 January; the missing 18.00 was kept by the banks on the way, and we will bear that. Record the receipt and close the invoice, with the difference going to Bank Fees (620000) on the same date."
  checks:
    - {record: $overdue_invoice, has: {amount_residual: 0}}
  solutions:
    - - {find: account.move, where: {name: INV-2025-002}, as: inv}
      - {find: account.account, where: {code: '620000'}, as: fee}
      - {pay: $inv, amount: 672, date: '2026-01-19', values: {payment_difference_handling: reconcile, writeoff_account_id: $fee, writeoff_label: Bank charges}, as: p}
- problem_id: rebill_right_customer
  role: billing
  statement: "Invoice ${misbilled.name} went to Maple Street Bookshop in Austin, but the job was for Maple Street Books in Denver. It has been sent, so don't edit or cancel it: credit it in full, so that the Bookshop has nothing open, and post a new invoice to Maple Street Books with the same items, prices and customer reference, on Maple Street Books' own payment terms. Date both today."
  setup:
    - {create: account.move, values: {move_type: out_invoice, partner_id: $maple_bookshop, invoice_date: '2026-01-13', ref: MS-2208, invoice_line_ids: [{product_id: $bookcase, quantity: 5, price_unit: 138}, {product_id: $assembly, quantity: 2}]}, as: misbilled}
    - {post: $misbilled}
  checks:
    - {records: account.move, where: {move_type: out_invoice, state: posted, partner_id: $maple_books}, new: true, count: 1}
    - {records: account.move, where: {move_type: out_refund, partner_id: $maple_bookshop}, new: true, count: 1}
  solutions:
    - - {find: account.move, where: {partner_id.name: Maple Street Bookshop, move_type: out_invoice}, as: old}
      - {find: res.partner, where: {ref: C1003}, as: right}
      - {find: product.product, where: {default_code: BKC-100}, as: bkc}
      - {find: product.product, where: {default_code: SRV-100}, as: asm}
      - {credit: $old, reason: Billed to the wrong customer, date: $today, posted: true, as: cn}
      - {create: account.move, values: {move_type: out_invoice, partner_id: $right, invoice_date: $today, ref: MS-2208, invoice_line_ids: [{product_id: $bkc, quantity: 5, price_unit: 138}, {product_id: $asm, quantity: 2}]}, as: inv}
      - {post: $inv}
- problem_id: new_customer
  role: master_data
  statement: "Set up a new customer, the company Tamarack Test Clinic, reference C1011: 64 Birch Avenue, Madison, Wisconsin 53703, USA; office@tamarack.example; +1 608-555-0142. They buy on the Wholesale price list and pay in 45 days. Goods go to a separate delivery address, which they call Receiving: 210 Depot Lane, Verona, Wisconsin 53593."
  checks:
    - {records: res.partner, where: {name: Tamarack Test Clinic}, new: true, count: 1, has: {ref: C1011}}
  solutions:
    - - {find: res.country.state, where: {code: WI, country_id.code: US}, as: wi}
      - {find: account.payment.term, where: {name: 45 Days}, as: t45}
      - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {create: res.partner, values: {name: Tamarack Test Clinic, is_company: true, ref: C1011, street: 64 Birch Avenue, city: Madison, zip: '53703', state_id: $wi, country_id: $ref(base.us), email: office@tamarack.example, phone: +1 608-555-0142, property_payment_term_id: $t45, property_product_pricelist: $pl}, as: c}
      - {create: res.partner, values: {name: Receiving, type: delivery, street: 210 Depot Lane, city: Verona, zip: '53593', state_id: $wi, country_id: $ref(base.us), parent_id: $c}}
- problem_id: vendor_changes_bank
  role: master_data
  statement: "Summit Supply has moved banks; our controller confirmed it by calling them on the number we have on file. Add their new account, TEST-2004-6183 at Lone Star Test Bank (the bank is already in the system), and archive the old account, which we want to keep for the record. Leave the Send Money switch off; the controller will deal with it."
  setup:
    - {create: res.bank, values: {}, each: [{name: Lone Star Test Bank, bic: TESTUS44}, {name: Lone Pine Test Bank, bic: TESTUS66}]}
  checks:
    - {records: res.partner.bank, where: {partner_id: $summit_supply}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {name: Summit Supply}, as: v}
      - {find: res.bank, where: {name: Lone Star Test Bank}, as: bk}
      - {find: res.partner.bank, where: {partner_id: $v}, as: old}
      - {create: res.partner.bank, values: {partner_id: $v, acc_number: TEST-2004-6183, bank_id: $bk}}
      - {write: $old, values: {active: false}}
- problem_id: new_product
  role: master_data
  statement: "Add a product that we will buy and sell: Cable Tray, internal reference TRY-100, category Accessories. It is goods with inventory tracked, invoiced on delivered quantities, with the standard taxes. Sales price 34.00, cost 14.50. Ironwood Fittings supplies it at 14.50 each, minimum 10, with a lead time of 6 days."
  checks:
    - {records: product.template, where: {default_code: TRY-100}, new: true, count: 1, has: {list_price: 34}}
  solutions:
    - - {find: product.category, where: {name: Accessories}, as: cat}
      - {find: res.partner, where: {ref: V2002}, as: v}
      - {create: product.template, values: {name: Cable Tray, default_code: TRY-100, type: consu, is_storable: true, categ_id: $cat, list_price: 34, standard_price: 14.5, invoice_policy: delivery, seller_ids: [{partner_id: $v, min_qty: 10, price: 14.5, delay: 6}]}}
- problem_id: wholesale_volume_prices
  role: master_data
  statement: "Add volume prices to the Wholesale price list, effective at once and with no end date: the Task Chair (CHR-100) at a fixed 99.00 each from 25 units and 92.00 each from 100 units, and the Filing Cabinet at a fixed 175.00 each from 10 units. Smaller quantities and all other products keep the usual wholesale discount."
  checks:
    - {records: product.pricelist.item, where: {pricelist_id: $wholesale_prices}, new: true, count: 3}
  solutions:
    - - {find: product.pricelist, where: {name: Wholesale}, as: pl}
      - {find: product.template, where: {default_code: CHR-100}, as: ch}
      - {find: product.template, where: {default_code: CAB-100}, as: cab}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 25, compute_price: fixed, fixed_price: 99, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $ch, min_quantity: 100, compute_price: fixed, fixed_price: 92, pricelist_id: $pl}}
      - {create: product.pricelist.item, values: {applied_on: 1_product, product_tmpl_id: $cab, min_quantity: 10, compute_price: fixed, fixed_price: 175, pricelist_id: $pl}}
- problem_id: vendor_price_rise
  role: master_data
  statement: "Timberline Panels raises two prices from 1 February 2026: the Side Panel to 17.20 and the Shelf Board to 8.60. Minimum quantity and lead time stay as they are, and so does the desk top. Update our vendor prices so that the current prices apply through 31 January and the new ones from 1 February, with no end date. Don't touch the products' cost."
  checks:
    - {records: product.supplierinfo, where: {partner_id: $timberline}, new: true, count: 2}
  solutions:
    - - {find: res.partner, where: {ref: V2001}, as: v}
      - {find: product.template, where: {default_code: CMP-210}, as: sp}
      - {find: product.template, where: {default_code: CMP-220}, as: sh}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sp}, as: o1}
      - {find: product.supplierinfo, where: {partner_id: $v, product_tmpl_id: $sh}, as: o2}
      - {write: [$o1, $o2], values: {date_end: '2026-01-31'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sp, min_qty: 1, price: 17.2, delay: 10, date_start: '2026-02-01'}}
      - {create: product.supplierinfo, values: {partner_id: $v, product_tmpl_id: $sh, min_qty: 1, price: 8.6, delay: 10, date_start: '2026-02-01'}}
- problem_id: instalment_terms
  role: controller
  statement: "We need new payment terms for large fit-out jobs, named \"Project 40/30/30\": 40% due on the invoice date, 30% due 30 days after the invoice date and the last 30% due 60 days after the invoice date. No early-payment discount. Give them a short description for the invoice that says so. Don't assign them to anyone yet, and leave our existing terms alone."
  checks:
    - {records: account.payment.term, where: {name: Project 40/30/30}, new: true, count: 1}
  solutions:
    - - {create: account.payment.term, values: {name: Project 40/30/30, note: '40% on invoice, 30% after 30 days, 30% after 60 days.', line_ids: [{value: percent, value_amount: 40, nb_days: 0, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 30, delay_type: days_after}, {value: percent, value_amount: 30, nb_days: 60, delay_type: days_after}]}, as: t}
