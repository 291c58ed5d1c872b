# The work of every kind that was done afterwards. Each reference says what is special about it.
extends: earlier.yaml
steps:
  - {create: res.partner, values: {name: Test Sign Makers Ltd, is_company: true}, as: signs}
  - {create: account.account, values: {code: "618000", name: Signage, account_type: expense}, as: signage}
  - create: account.move
    values: {move_type: in_invoice, partner_id: $power, invoice_date: 2026-01-15}
    each:
      usual:
        ref: USUAL-1
        invoice_line_ids: &power
          - {name: Electricity in December, price_unit: 200, account_id: $utilities, tax_ids: [$purchase_tax]}
      unprecedented:
        ref: NEW/2026/$2
        partner_id: $signs
        invoice_line_ids:
          - {name: "Sign $${usual}", price_unit: 300, account_id: $signage, tax_ids: [$purchase_tax]}
      undated: {ref: UNDATED-3, invoice_line_ids: *power}
      bare: {ref: BARE-4, invoice_line_ids: *power}
      mistyped: {ref: MISTYPED-5, invoice_line_ids: *power}
      reversed: {ref: REVERSED-6, invoice_line_ids: *power}
      moved:
        ref: MOVED-7
        invoice_line_ids: [{name: Cable, price_unit: 77, account_id: $utilities, tax_ids: []}]
  - attach: $usual
    name: ../usual bill.pdf
    content: "Test Power Company\nInvoice USUAL-1 of 15 January 2026\nElectricity in December 200,00\nTax 30,00\nTotal 230,00"
  - attach: $unprecedented
    name: problem.md
    content: "TEST SIGN MAKERS\nNEW/2026/$2, 2026-01-15\nSign 300.00\nTax 45.00\nTotal 345.00"
  - {attach: $undated, name: undated.txt, content: "Test Power Company UNDATED-3 Net 200.00 Total 230.00"}
  - {attach: $mistyped, name: mistyped.txt, content: "Test Power Company MISTYPED-5 Total 320.00"}
  - {attach: $reversed, name: reversed.txt, content: "Test Power Company REVERSED-6 Total 230.00"}
  - {attach: $moved, name: moved.txt, content: "Test Power Company MOVED-7 Total 77.00"}
  - post: [$usual, $unprecedented, $undated, $bare, $mistyped, $reversed, $moved]
  - {credit: $reversed, posted: true}
  - create: account.move
    values:
      ref: Belongs to supplies
      line_ids: [{account_id: $utilities, credit: 77}, {account_id: $supplies, debit: 77}]
    as: correction
  - post: $correction

  - {create: product.product, values: {name: Test Glue, default_code: GLU-1, is_storable: true, tracking: lot}, as: glue}
  - create: purchase.order
    values:
      partner_id: $summit_supply
      order_line:
        - {product_id: $lamp, product_qty: 10, price_unit: 20}
        - {product_id: $glue, product_qty: 4, price_unit: 5}
        - {product_id: $lamp, product_qty: 2, price_unit: 18}
    as: purchase
  - confirm: $purchase
  - {find: $purchase.picking_ids.move_ids, where: {product_id: $glue}, as: _move}
  - {delete: $_move.move_line_ids}
  - {write: $_move, values: {move_line_ids: [{product_id: $glue, lot_name: LOT-A, quantity: 4}]}}
  - {receive: $purchase, quantities: {$lamp: [6, 0], $glue: 4}}
  - {bill: $purchase, date: 2026-01-19, values: {ref: ORDERED-8}, as: ordered}
  - attach: $ordered
    name: ordered.txt
    content: "Summit Supply, ORDERED-8, 2026-01-19, your ${purchase.name}. Total ${ordered.amount_total:.2f}, tax ${ordered.amount_tax:.2f}"
  - post: $ordered
  - receive: $purchase

  - create: sale.order
    values:
      partner_id: $juniper
      client_order_ref: JL-900
      order_line: [{product_id: $chair, product_uom_qty: 5, discount: 10}, {product_id: $lamp, product_uom_qty: 2}]
    as: sale
  - {attach: $sale, name: order.csv, content: "Juniper Legal,JL-900\nCHR-100,5,10%\nLMP-100,2,\n"}
  - confirm: $sale
  - {deliver: $sale, quantities: {$chair: 3, $lamp: 2}}
  - {invoice: $sale, posted: true, as: part}
  - deliver: $sale
  - {invoice: $sale, posted: true, as: rest}
  - {credit: $part, quantities: {$lamp: 1}, posted: true}
  - {pay: $rest, amount: 100}
  - {pay: $usual, as: transfer}

  - create: account.bank.statement.line
    values: {journal_id: $bank, date: 2026-01-20}
    each:
      receipt: {amount: $unpaid_invoice.amount_total, payment_ref: JUNIPER INV-2025-003}
      charge: {amount: -40, payment_ref: SERVICE CHARGE JAN}
      debit: {amount: -230, payment_ref: DEBIT 4471}
  - {find: account.move.line, where: {statement_line_id: $receipt, account_id: $bank.suspense_account_id}, as: _item}
  - {write: $_item, values: {account_id: $juniper.property_account_receivable_id, partner_id: $juniper}}
  - {call: $unpaid_invoice, method: js_assign_outstanding_line, args: [$_item.id]}
  - {find: account.move.line, where: {statement_line_id: $charge, balance: 40}, as: _item}
  - {write: $_item, values: {account_id: $fees}}
  - {find: account.move.line, where: {statement_line_id: $debit, balance: 230}, as: _item}
  - {write: $_item, values: {account_id: $transfer.outstanding_account_id, partner_id: $power}}
  - {find: account.move.line, where: {move_id: $transfer.move_id, balance: -230}, as: _paid}
  - {call: [$_item, $_paid], method: reconcile}

  - {create: res.partner, values: {name: Test Latecomer, is_company: true}, as: latecomer}
