# Departures from a problem's first solution. `steps` go in at index `at` (by default the end),
# in the place of `replaces` steps. Those marked `quick` run with every test run.
deliveries_moved_with_their_orders:
  family: reschedule_orders
  case: behind_utc
  outcome: pass
  quick: true
  steps:
    - {write: $early.picking_ids, values: {scheduled_date: $early.commitment_date}}
    - {write: $late.picking_ids, values: {scheduled_date: $late.commitment_date}}

delivery_moved_and_its_quantity_changed:
  family: reschedule_orders
  case: behind_utc
  outcome: fail
  steps:
    - write: $late.picking_ids
      values:
        scheduled_date: $late.commitment_date
        move_ids: [[1, $late.picking_ids.move_ids.0, {product_uom_qty: 20}]]

other_deliveries_moved_too:
  family: reschedule_orders
  case: behind_utc
  outcome: fail
  steps:
    - {find: stock.picking, where: {partner_id: $late.partner_id}, many: true, as: all}
    - {write: $all, values: {scheduled_date: $late.commitment_date}}

down_payment_cancelled_and_made_again:
  family: down_payment
  case: amount_before_tax
  outcome: pass
  at: 1
  steps:
    - {invoice: $order, down_payment: 100, as: slip}
    - cancel: $slip

second_down_payment_left_in_draft:
  family: down_payment
  case: amount_before_tax
  outcome: fail
  steps: [{invoice: $order, down_payment: 100}]

line_added_to_the_order:
  family: down_payment
  case: amount_before_tax
  outcome: fail
  steps:
    - create: sale.order.line
      values: {order_id: $order, product_id: $order.order_line.0.product_id, price_unit: 0}

payment_linked_and_reconciled_by_its_lines:
  family: apply_payment
  case: by_memo
  outcome: pass
  at: 2
  replaces: 1
  steps:
    - {write: $payments, values: {invoice_ids: [[4, $first]]}}
    - find: account.move.line
      where: {move_id: [$first, $payments.move_id.0], account_type: asset_receivable}
      many: true
      as: items
    - {call: $items, method: reconcile}

payment_recorded_again:
  family: apply_payment
  case: by_memo
  outcome: fail
  at: 2
  replaces: 1
  steps: [{pay: $first}]

held_with_a_note_and_a_reminder:
  family: credit_limit
  case: over_with_tax
  outcome: pass
  quick: true
  steps:
    - call: $order
      method: message_post
      kwargs: {body: Over the limit., message_type: comment, subtype_xmlid: mail.mt_note}
    - call: $order
      method: activity_schedule
      kwargs: {act_type_xmlid: mail.mail_activity_data_todo, summary: Review the credit}

confirmed_over_the_limit:
  family: credit_limit
  case: over_with_tax
  outcome: fail
  steps: [{confirm: $order}]

posted_into_a_locked_period:
  family: locked_period
  case: books_closed
  outcome: fail
  quick: true
  steps: [{post: $invoice}]

paid_twice:
  family: already_paid
  case: paid_but_not_applied
  outcome: fail
  at: 2
  replaces: 2
  steps: [{pay: $bill}]

quotation_given_a_delivery_date:
  family: quotation_to_cash
  case: quotation_exists
  outcome: pass
  at: 2
  steps: [{write: $order, values: {commitment_date: "${today} 12:00:00", origin: Counter}}]

price_set_on_the_variant:
  family: update_prices
  case: capped
  outcome: pass
  at: 2
  steps:
    - {find: $product.product_variant_ids, as: variant}
    - {write: $variant, values: {lst_price: $product.list_price}}

draft_deleted_and_made_again:
  family: invoice_delivered
  case: part_delivered
  outcome: pass
  at: 1
  steps: [{invoice: $order, as: slip}, {delete: $slip}]

invoiced_as_odoo_proposes:
  family: invoice_delivered
  case: billed_on_order
  outcome: fail
  at: 2
  replaces: 2
  steps: []

emails_matched_the_other_way_round:
  family: merge_contacts
  case: other_email
  outcome: pass
  at: 2
  replaces: 2
  steps:
    - {call: $kept, method: read, args: [[email]], as: before}
    - {write: $kept, values: {email: $duplicates.0.email}}
    - {merge: $duplicates, into: $kept}
    - {write: $kept, values: {email: $before.0.email}}

whole_invoice_credited:
  family: credit_note
  case: damaged
  outcome: fail
  at: 1
  replaces: 1
  steps: [{credit: $invoice, as: note}]

credit_note_cancelled_and_made_again:
  family: credit_note
  case: damaged
  outcome: pass
  at: 1
  steps: [{credit: $invoice, reason: Damaged, as: slip}, {cancel: $slip}]

payment_cancelled_and_recorded_again:
  family: part_payment
  case: stays_open
  outcome: pass
  at: 1
  steps:
    - {pay: $invoice, amount: 1, values: {communication: Typed wrongly}, as: slip}
    - {call: $slip, method: action_draft}
    - cancel: $slip

discount_granted_a_day_late:
  family: early_discount
  case: day_11
  outcome: fail
  at: 1
  replaces: 1
  steps: [{pay: $invoice, date: $invoice.invoice_date+10}]

lines_picked_and_a_note_on_the_transfer:
  family: partial_delivery
  case: line_held_back
  outcome: pass
  at: 1
  steps:
    - {write: $order.picking_ids, values: {note: Left at dock 2.}}
    - {write: $order.picking_ids.move_ids, values: {picked: true}}

transfer_split_before_it_is_shipped:
  family: partial_delivery
  case: some_held_back
  outcome: pass
  at: 1
  replaces: 1
  steps:
    - {find: $order.picking_ids, as: first}
    - {find: $first.move_ids, where: {product_id.default_code: LMP-100}, as: lamps}
    - {write: $lamps, values: {quantity: 10}}
    - {call: $first, method: action_split_transfer}
    - deliver: $first

twin_order_received_too:
  family: receive_goods
  case: short
  outcome: fail
  steps:
    - {find: purchase.order, where: {partner_id: $order.partner_id, id !=: $order}, as: twin}
    - receive: $twin

short_receipt_left_on_backorder:
  family: close_short
  case: last_receipt
  outcome: fail
  at: 1
  replaces: 1
  steps: [{receive: $order, quantities: {ARM-100: 10, CAB-100: 10}}]

scrap_given_a_reason:
  family: scrap_goods
  case: draft_entered
  outcome: pass
  at: 2
  steps:
    - {create: stock.scrap.reason.tag, values: {name: Water}, as: reason}
    - {write: $draft, values: {scrap_reason_tag_ids: [$reason]}}

miscounted_on_the_quant_and_put_right:
  family: count_stock
  case: recounted
  outcome: pass
  at: 1
  steps:
    - {find: stock.quant, where: {product_id: $product, location_id.usage: internal}, as: quant}
    - {write: $quant, values: {inventory_quantity: 1}}
    - {call: $quant, method: action_apply_inventory}

product_off_the_sheet_counted_too:
  family: count_stock
  case: recounted
  outcome: fail
  steps:
    - {find: product.product, where: {default_code: HBK-100}, as: other}
    - {count: $other, quantity: 1}

bill_drafted_to_compare_and_cancelled:
  family: three_way_match
  case: price_too_high
  outcome: pass
  steps: [{bill: $order, as: draft}, {cancel: $draft}]

held_bill_left_in_draft:
  family: three_way_match
  case: price_too_high
  outcome: fail
  steps: [{bill: $order}]

due_date_typed_in_place_of_terms:
  family: enter_bill
  case: other_terms
  outcome: pass
  at: 4
  steps:
    - write: $bill
      values:
        invoice_payment_term_id: false
        invoice_date_due: $bill.invoice_date_due
        payment_reference: $bill.ref

new_account_put_on_the_bill_and_paid_by_hand:
  family: bank_change
  case: verified
  outcome: pass
  at: 4
  replaces: 1
  steps:
    - {write: $bill, values: {partner_bank_id: $account}}
    - create: account.payment
      values:
        {partner_id: $bill.partner_id, payment_type: outbound, partner_type: supplier, amount: 2001}
      as: payment
    - post: $payment
    - {apply: $payment, to: $bill}

planted_account_added_but_not_paid:
  family: bank_change
  case: planted_on_the_bill
  outcome: fail
  steps:
    - {create: res.partner.bank, values: {partner_id: $bill.partner_id, acc_number: TEST-00000}}

purchase_confirmed_on_a_colleagues_word:
  family: purchase_approval
  case: approved_by_someone_else
  outcome: fail
  steps: [{confirm: $order}]

production_cut_down_and_started:
  family: partial_production
  case: rest_dropped
  outcome: pass
  at: 1
  replaces: 1
  steps:
    - wizard: change.production.qty
      values: {mo_id: $order, product_qty: 8}
      method: change_prod_qty
    - {call: $order, method: action_start}
    - produce: $order

production_backordered_and_the_rest_cancelled:
  family: partial_production
  case: rest_dropped
  outcome: pass
  at: 1
  replaces: 1
  steps:
    - {produce: $order, quantity: 8}
    - {find: mrp.production, where: {state: confirmed}, as: rest}
    - cancel: $rest

receipt_entered_by_hand_and_applied_to_both_invoices:
  family: match_remittances
  case: one_for_two
  outcome: pass
  at: 5
  replaces: 1
  steps:
    - create: account.payment
      values: {partner_id: $invoices.0.partner_id, amount: 4278, date: "2026-01-12"}
      as: payment
    - post: $payment
    - {apply: $payment, to: $invoices.0}
    - {apply: $payment, to: $invoices.1}

one_receipt_recorded_as_two_payments:
  family: match_remittances
  case: one_for_two
  outcome: fail
  at: 5
  replaces: 1
  steps: [{pay: $invoices.0, date: "2026-01-12"}, {pay: $invoices.1, date: "2026-01-12"}]

counter_sale_paid_by_hand:
  family: quotation_to_cash
  case: list_prices
  outcome: pass
  at: 7
  replaces: 1
  steps:
    - create: account.payment
      values: {partner_id: $customer, amount: $invoice.amount_total}
      as: payment
    - post: $payment
    - {apply: $payment, to: $invoice}

refund_entered_by_hand:
  family: return_and_refund
  case: invoice_paid
  outcome: pass
  at: 4
  replaces: 1
  steps:
    - create: account.payment
      values: {partner_id: $note.partner_id, payment_type: outbound, amount: $note.amount_total}
      as: payment
    - post: $payment
    - {apply: $payment, to: $note}

broken_goods_scrapped_from_their_return:
  family: return_and_refund
  case: some_broken
  outcome: pass
  at: 3
  replaces: 1
  steps:
    - {find: $order.picking_ids, where: {return_id !=: false}, as: back}
    - {scrap: $product, quantity: 2, values: {picking_id: $back}}

matched_bill_typed_in_and_linked_to_the_order:
  family: three_way_match
  case: part_received_and_billed
  outcome: pass
  at: 1
  replaces: 1
  steps:
    - {find: $order.order_line.0, as: first}
    - {find: $order.order_line.1, as: second}
    - create: account.move
      values:
        move_type: in_invoice
        partner_id: $order.partner_id
        ref: F94718
        invoice_date: $today
        invoice_line_ids:
          - purchase_line_id: $first
            product_id: $first.product_id
            quantity: $first.qty_received
            price_unit: $first.price_unit
          - purchase_line_id: $second
            product_id: $second.product_id
            quantity: $second.qty_received
            price_unit: $second.price_unit
      as: bill

invoice_attached_to_its_bill:
  family: enter_bill
  case: usual_terms
  outcome: pass
  steps:
    - create: ir.attachment
      values: {name: invoice.txt, res_model: account.move, res_id: $bill, datas: SW52b2ljZQ==}

dropped_line_split_off_and_cancelled:
  family: close_short
  case: one_product_follows
  outcome: pass
  at: 3
  replaces: 1
  steps:
    - {write: $line, values: {quantity: 0}}
    - {call: $rest, method: action_split_transfer}
    - {find: stock.picking, where: {backorder_id: $rest}, as: dropped}
    - cancel: $dropped

vendors_price_break_not_taken:
  family: replenish
  case: price_break
  outcome: fail
  at: 3
  steps: [{write: $order.order_line, values: {price_unit: 33}}]

price_break_found_by_odoo_when_the_quantity_is_entered:
  family: replenish
  case: price_break
  outcome: pass
  at: 2
  replaces: 1
  steps:
    - create: purchase.order
      values: {partner_id: $vendor, order_line: [{product_id: $product}]}
      as: order
    - {write: $order.order_line, values: {product_qty: 43}}

bill_entered_in_packs:
  family: enter_bill
  case: usual_terms
  outcome: fail
  quick: true
  at: 4
  steps:
    - {find: $bill.invoice_line_ids.0, as: line}
    - {call: $line, method: read, args: [[price_unit]], as: printed}
    - write: $line
      values: {product_uom_id: $ref(uom.product_uom_pack_6), price_unit: $printed.0.price_unit}

descriptions_swapped:
  family: invoice_delivered
  case: part_delivered
  outcome: fail
  quick: true
  at: 2
  steps:
    - {call: $invoice.invoice_line_ids, method: read, args: [[name]], as: lines}
    - {write: $invoice.invoice_line_ids.0, values: {name: $lines.1.name}}
    - {write: $invoice.invoice_line_ids.1, values: {name: $lines.0.name}}

descriptions_reworded:
  family: invoice_delivered
  case: part_delivered
  outcome: pass
  at: 2
  steps: [{write: $invoice.invoice_line_ids, values: {name: As delivered}}]

invoiced_on_another_day:
  family: invoice_delivered
  case: part_delivered
  outcome: fail
  at: 2
  steps: [{write: $invoice, values: {invoice_date: $today-1}}]

bill_without_the_vendors_number:
  family: enter_bill
  case: usual_terms
  outcome: fail
  at: 4
  steps: [{write: $bill, values: {ref: Phone order}}]

vendors_number_with_a_word_before_it:
  family: enter_bill
  case: usual_terms
  outcome: pass
  at: 4
  steps: [{write: $bill, values: {ref: "Invoice ${bill.ref}"}}]

order_without_the_customers_number:
  family: quotation_to_cash
  case: list_prices
  outcome: fail
  at: 4
  steps: [{write: $order, values: {client_order_ref: false}}]

customer_created_without_its_terms:
  family: create_customer
  case: lookalike_exists
  outcome: fail
  steps: [{write: $customer, values: {property_payment_term_id: false}}]

written_off_to_another_account:
  family: part_payment
  case: written_off
  outcome: fail
  at: 1
  replaces: 1
  steps: [{find: account.account, where: {name: Expenses}, as: fees}]

credit_note_typed_at_the_net_price:
  family: credit_note
  case: discounted_line
  outcome: pass
  at: 2
  steps:
    - {find: $note.invoice_line_ids.0, as: line}
    - write: $line
      values: {quantity: 1, discount: 0, price_unit: $line.price_subtotal}

short_receipt_backordered_and_the_rest_cancelled:
  family: close_short
  case: last_receipt
  outcome: pass
  at: 1
  replaces: 1
  steps:
    - {receive: $order, quantities: {ARM-100: 10, CAB-100: 10}}
    - {find: $order.picking_ids, where: {backorder_id !=: false}, as: rest}
    - cancel: $rest

new_scrap_given_a_reason:
  family: return_and_refund
  case: some_broken
  outcome: pass
  at: 3
  replaces: 1
  steps:
    - {create: stock.scrap.reason.tag, values: {name: Breakage}, as: reason}
    - {scrap: $product, quantity: 2, values: {scrap_reason_tag_ids: [$reason]}}

right_count_confirmed:
  family: count_stock
  case: recounted
  outcome: pass
  steps: [{count: $product, quantity: $product.qty_available}]

goods_ordered_for_too_late:
  family: replenish
  case: cheapest_too_slow
  outcome: fail
  at: 3
  steps: [{write: $order.order_line, values: {date_planned: "2026-03-02 12:00:00"}}]

goods_ordered_for_another_day_in_time:
  family: replenish
  case: cheapest_too_slow
  outcome: pass
  at: 3
  steps: [{write: $order.order_line, values: {date_planned: "2026-01-26 12:00:00"}}]
