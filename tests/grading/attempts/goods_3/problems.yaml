# Model-labelled. All records are test data.
- problem_id: receive_oil_two_lots
  role: warehouse
  statement: "Timberline's van brought part of our order for 40 tins of Hardwax Oil (FIN-310), their reference TP-Q-5512. On the pallet are 24 tins of lot HW-2611 and 10 tins of lot HW-2614. Book them in under those lot numbers. The other 6 follow next week, so keep them expected."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {default_code: FIN-310, name: Hardwax Oil, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: lot, standard_price: 18}, as: oil}
    - {create: purchase.order, values: {partner_id: $timberline, partner_ref: TP-Q-5512, order_line: [{product_id: $oil, product_qty: 40, price_unit: 18}]}, as: po}
    - {confirm: $po}
  checks:
    - {record: $po, has: {order_line.qty_received: 34}}
  solutions:
    - - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 24}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2614, quantity: 10}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
- problem_id: ship_pods_by_serial
  role: warehouse
  statement: "Brightwater's order BE-7731 (2 Acoustic Pods and 4 Floor Mats) left complete this morning. The loaders did not take the pods that the system had reserved: the ones on the truck are serial numbers AP-0103 and AP-0105. Record the delivery as it really went."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {default_code: POD-400, name: Acoustic Pod, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: serial, list_price: 2400, standard_price: 1300}, as: pod}
    - {create: stock.lot, values: {name: AP-0101, product_id: $pod}, as: s1}
    - {create: stock.lot, values: {name: AP-0102, product_id: $pod}, as: s2}
    - {create: stock.lot, values: {name: AP-0103, product_id: $pod}, as: s3}
    - {create: stock.lot, values: {name: AP-0104, product_id: $pod}, as: s4}
    - {create: stock.lot, values: {name: AP-0105, product_id: $pod}, as: s5}
    - {create: stock.quant, context: {inventory_mode: true}, as: seeded, each: [{product_id: $pod, location_id: $stock, lot_id: $s1, inventory_quantity: 1}, {product_id: $pod, location_id: $stock, lot_id: $s2, inventory_quantity: 1}, {product_id: $pod, location_id: $stock, lot_id: $s3, inventory_quantity: 1}, {product_id: $pod, location_id: $stock, lot_id: $s4, inventory_quantity: 1}, {product_id: $pod, location_id: $stock, lot_id: $s5, inventory_quantity: 1}]}
    - {call: $seeded, method: action_apply_inventory, context: {inventory_mode: true}}
    - {create: sale.order, values: {partner_id: $brightwater, client_order_ref: BE-7731, order_line: [{product_id: $pod, product_uom_qty: 2}, {product_id: $mat, product_uom_qty: 4}]}, as: so}
    - {confirm: $so}
    - {find: stock.picking, where: {sale_id: $so}, as: out}
  checks:
    - {record: $out, has: {state: done}}
  solutions:
    - - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: product.product, where: {default_code: MAT-100}, as: mat}
      - {find: stock.lot, where: {name: AP-0101}, as: s1}
      - {find: stock.lot, where: {name: AP-0102}, as: s2}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0104}, as: s4}
      - {find: stock.lot, where: {name: AP-0105}, as: s5}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {find: stock.move, where: {picking_id: $pk, product_id: $mat}, as: mm}
      - {find: stock.move.line, where: {move_id: $mv}, as: ls, many: true, order: id}
      - {write: $ls.0, values: {lot_id: $s3}}
      - {write: $ls.1, values: {lot_id: $s5}}
      - {call: $pk, method: button_validate, as: act}
- problem_id: clear_mezzanine
  role: warehouse
  statement: "The mezzanine floor is being resurfaced. The team has just carried everything down from WH/Mezzanine: all the Monitor Arms went to WH/Stock/Bay 1 and all the Desk Lamps to WH/Stock/Bay 2. Record the moves so that the mezzanine shows empty."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {name: Mezzanine, usage: internal, location_id: $warehouse.view_location_id}, as: mz}
    - {create: stock.location, values: {name: Bay 1, usage: internal, location_id: $stock}, as: b1}
    - {create: stock.location, values: {name: Bay 2, usage: internal, location_id: $stock}, as: b2}
    - {create: stock.quant, context: {inventory_mode: true}, as: seeded, each: [{product_id: $monitor_arm, location_id: $mz, inventory_quantity: 36}, {product_id: $lamp, location_id: $mz, inventory_quantity: 22}]}
    - {call: $seeded, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.quant, where: {location_id: $mz, quantity >: 0}, count: 0}
  solutions:
    - - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 2}, as: b2}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b1}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b2, move_ids: [{product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $b2}]}, as: u}
      - {confirm: $u}
      - {call: $u, method: action_assign}
      - {call: $u, method: button_validate, as: act}
- problem_id: count_line_rack
  role: warehouse
  statement: "Post today's count of WH/Line Rack; no other location was counted. The sheet reads: Screw Kits, 3 sealed boxes of 25 plus 8 loose; Steel Desk Legs, none left; Shelf Boards, 14 (the system has none there, they are a genuine find and not from main stock)."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {name: Line Rack, usage: internal, location_id: $warehouse.view_location_id}, as: rk}
    - {create: stock.quant, context: {inventory_mode: true}, as: seeded, each: [{product_id: $screw_kit, location_id: $rk, inventory_quantity: 90}, {product_id: $desk_leg, location_id: $rk, inventory_quantity: 6}]}
    - {call: $seeded, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.quant, where: {location_id: $rk, product_id: $screw_kit}, sum: {quantity: 83}}
  solutions:
    - - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {count: $kit, quantity: 83, location: $rk}
      - {count: $leg, quantity: 0, location: $rk}
      - {count: $sh, quantity: 14, location: $rk}
- problem_id: return_to_ironwood
  role: clerk
  statement: "From Ironwood's delivery on the order with their reference IW-40218, 3 Filing Cabinets have jammed locks and 16 Steel Desk Legs have stripped threads. Their driver has just collected them. Record the return. The order is not billed yet and its received quantities must go down, so that we are billed only for what we keep. No replacements are wanted."
  setup:
    - {create: purchase.order, values: {partner_id: $ironwood, partner_ref: IW-40177, order_line: [{product_id: $cabinet, product_qty: 6}, {product_id: $desk_leg, product_qty: 40}, {product_id: $screw_kit, product_qty: 50}]}, as: old}
    - {confirm: $old}
    - {receive: $old}
    - {create: purchase.order, values: {partner_id: $ironwood, partner_ref: IW-40218, order_line: [{product_id: $cabinet, product_qty: 10}, {product_id: $desk_leg, product_qty: 80}, {product_id: $screw_kit, product_qty: 50}]}, as: po}
    - {confirm: $po}
    - {receive: $po}
  checks:
    - {records: stock.picking, new: true, where: {state: done, location_dest_id.usage: supplier}}
  solutions:
    - - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {find: purchase.order, where: {partner_ref: IW-40177}, as: old}
      - {return: $pk, quantities: {CAB-100: 3, CMP-120: 16}}
- problem_id: scrap_recalled_glue
  role: warehouse
  statement: "The maker has recalled lot GL-2507 of Edge Glue (ADH-220), and every bottle of that lot that we hold has gone into the hazardous waste drum. Scrap all of that lot, wherever it is in the warehouse. The other lot is fine."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {name: Workshop, usage: internal, location_id: $warehouse.view_location_id}, as: ws}
    - {create: product.product, values: {default_code: ADH-220, name: Edge Glue, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: lot, standard_price: 9}, as: gl}
    - {create: stock.lot, values: {name: GL-2507, product_id: $gl}, as: a}
    - {create: stock.lot, values: {name: GL-2511, product_id: $gl}, as: b}
    - {create: stock.quant, context: {inventory_mode: true}, as: seeded, each: [{product_id: $gl, lot_id: $a, location_id: $stock, inventory_quantity: 18}, {product_id: $gl, lot_id: $a, location_id: $ws, inventory_quantity: 5}, {product_id: $gl, lot_id: $b, location_id: $stock, inventory_quantity: 30}, {product_id: $gl, lot_id: $b, location_id: $ws, inventory_quantity: 7}]}
    - {call: $seeded, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.scrap, new: true, where: {product_id: $gl, state: done}}
  solutions:
    - - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.lot, where: {name: GL-2511}, as: b}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Workshop}, as: ws}
      - {scrap: $gl, quantity: 18, values: {lot_id: $a, location_id: $st}}
      - {scrap: $gl, quantity: 5, values: {lot_id: $a, location_id: $ws}}
- problem_id: northgate_repeat
  role: sales
  statement: "Northgate Interiors want their order NG-3108 again under a new reference, NG-3260, but without the whiteboards and with 9 bookcases this time. The 12% line discount on the cabinets was a one-off and does not apply; their normal wholesale prices do. Deliver to their Loading Dock on 17 February 2026. Enter and confirm it."
  setup:
    - {create: sale.order, values: {partner_id: $northgate, client_order_ref: NG-3108, order_line: [{product_id: $cabinet, product_uom_qty: 8, discount: 12}, {product_id: $bookcase, product_uom_qty: 5}, {product_id: $whiteboard, product_uom_qty: 3}]}, as: old}
    - {confirm: $old, date: '2025-12-04'}
    - {deliver: $old}
  checks:
    - {records: sale.order, new: true, count: 1, where: {partner_id: $northgate, state: sale}, has: {client_order_ref: NG-3260}}
  solutions:
    - - {find: sale.order, where: {client_order_ref: NG-3108}, as: old}
      - {find: res.partner, where: {ref: C1008}, as: c}
      - {find: res.partner, where: {name: Loading Dock}, as: dk}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {create: sale.order, values: {partner_id: $c, client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $bk, product_uom_qty: 9}]}, as: o}
      - {confirm: $o}
- problem_id: upgrade_some_chairs
  role: service
  statement: "Juniper Legal rang about their confirmed order JL-388, which has not shipped. They want 4 of the 14 Task Chairs to be Task Chair Plus instead. We agreed a unit price of 150.00 before tax for those four. Amend that order; everything else, the other prices included, stays as it is."
  setup:
    - {create: sale.order, values: {partner_id: $juniper, client_order_ref: JL-388, order_line: [{product_id: $chair, product_uom_qty: 14, price_unit: 112}, {product_id: $lamp, product_uom_qty: 6}]}, as: o}
    - {confirm: $o}
  checks:
    - {records: sale.order.line, where: {order_id: $o, product_id: $chair_plus}, sum: {product_uom_qty: 4}}
  solutions:
    - - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_uom_qty: 10, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4, price_unit: 150}, as: n}
- problem_id: quote_lindenhof_fitout
  role: sales
  statement: "Draw up a new quotation for Lindenhof Büro at their usual euro prices: 5 Standing Desks, 10 Monitor Arms and 3 units of Space Planning. Show an 8% discount on each goods line, none on the planning. For this deal only, they get 45 days to pay. The offer expires on 6 February 2026. Don't send or confirm it, and leave their other quotation alone."
  checks:
    - {records: sale.order, new: true, count: 1, where: {partner_id: $lindenhof, state: draft}}
  solutions:
    - - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {create: sale.order, values: {partner_id: $c, validity_date: '2026-02-06', payment_term_id: $t, order_line: [{product_id: $d, product_uom_qty: 5, discount: 8}, {product_id: $a, product_uom_qty: 10, discount: 8}, {product_id: $p, product_uom_qty: 3}]}, as: o}
- problem_id: close_order_short
  role: service
  statement: "Maple Street Books took a first delivery on order MSB-914 and now don't want the bookcases still outstanding. They do still want the outstanding handbooks, which will ship next week. Cut the ordered bookcases down to what they have had, and make sure that the warehouse has no more bookcases to send them. Don't invoice yet."
  setup:
    - {create: sale.order, values: {partner_id: $maple_books, client_order_ref: MSB-914, order_line: [{product_id: $bookcase, product_uom_qty: 12}, {product_id: $handbook, product_uom_qty: 20}]}, as: o}
    - {confirm: $o}
    - {deliver: $o, quantities: {BKC-100: 7, HBK-100: 8}}
  checks:
    - {records: sale.order.line, where: {order_id: $o, product_id: $bookcase}, sum: {product_uom_qty: 7}}
  solutions:
    - - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: stock.picking, where: {sale_id: $o, state: [assigned, confirmed, waiting]}, as: bo}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: HBK-100}, as: lh}
      - {write: $lb, values: {product_uom_qty: 7}}
- problem_id: combine_chair_rfqs
  role: buyer
  statement: "Two colleagues each raised an RFQ with Summit Seating (source documents REQ-71 and REQ-74). Put everything from both on the REQ-71 one, so that all the Task Chairs get Summit's price of 54.00 for 50 or more, and confirm it. The REQ-74 one should end up cancelled."
  setup:
    - {create: purchase.order, values: {partner_id: $summit_seating, origin: REQ-71, date_order: '2026-01-19 09:00:00', order_line: [{product_id: $chair, product_qty: 30}]}, as: o}
    - {create: purchase.order, values: {partner_id: $summit_seating, origin: REQ-74, date_order: '2026-01-19 15:00:00', order_line: [{product_id: $chair, product_qty: 25}, {product_id: $chair_plus, product_qty: 6}]}, as: b}
  checks:
    - {record: $o, has: {state: purchase}}
    - {record: $b, has: {state: cancel}}
  solutions:
    - - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_qty: 55, price_unit: 54}}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $cp, product_qty: 6}, as: n}
      - {cancel: $b}
      - {confirm: $o}
- problem_id: lamps_from_lumen
  role: buyer
  statement: "Accept Lumen Werk's offer AN-26-0412 (use that as the vendor reference): 120 Desk Lamps at a special EUR 14.80 each, plus one Freight charge of EUR 85.00 on its own line, no tax, all arriving on 24 February 2026. Raise the purchase order in euros and confirm it."
  checks:
    - {records: purchase.order, new: true, count: 1, where: {partner_id: $lumen, state: purchase}}
  solutions:
    - - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.EUR), order_line: [{product_id: $la, product_qty: 120, price_unit: 14.8, date_planned: '2026-02-24 12:00:00'}, {product_id: $fr, product_qty: 1, price_unit: 85, date_planned: '2026-02-24 12:00:00'}]}, as: o}
      - {confirm: $o}
- problem_id: timberline_acknowledgement
  role: buyer
  statement: "Timberline have acknowledged our confirmed order with source PLAN-W04 under their number TP-AB-9047, with three changes that we accept: the Oak Desk Tops slip to 13 February 2026 (the rest still comes on 30 January), Side Panels cost 17.25 each on this order, and Shelf Boards come in packs of 24, so our 90 is rounded up to full packs. Update the order and put their number in the vendor reference."
  setup:
    - {create: purchase.order, values: {partner_id: $timberline, origin: PLAN-W04, order_line: [{product_id: $desk_top, product_qty: 15, date_planned: '2026-01-30 12:00:00'}, {product_id: $side_panel, product_qty: 40, date_planned: '2026-01-30 12:00:00'}, {product_id: $shelf, product_qty: 90, date_planned: '2026-01-30 12:00:00'}]}, as: o}
    - {confirm: $o}
  checks:
    - {record: $o, has: {state: purchase, partner_ref: TP-AB-9047}}
  solutions:
    - - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
      - {write: $t, values: {date_planned: '2026-02-13 12:00:00'}}
      - {write: $s, values: {price_unit: 17.25}}
      - {write: $h, values: {product_qty: 96}}
- problem_id: finish_with_actual_usage
  role: manufacturing
  statement: "Job JOB-2207 for 10 Bookcases is finished, all 10 good. The job card shows that they used 43 Shelf Boards and 12 Screw Kits, more than the recipe; side panels were as planned. Close the manufacturing order with the actual usage as its consumption (no separate scrap). The recipe itself is right."
  setup:
    - {create: mrp.production, values: {product_id: $bookcase, product_qty: 10, origin: JOB-2207}, as: m}
    - {confirm: $m}
  checks:
    - {record: $m, has: {state: done, qty_produced: 10}}
  solutions:
    - - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 43, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {write: $r, values: {quantity: 12, picked: true}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
- problem_id: take_desks_apart
  role: manufacturing
  statement: "We needed parts, so the workshop took apart 3 of the Oak Desks built on job JOB-2150. Record that against the job, so that the desks leave stock and their components come back. One of the three desk tops split as it came off and was thrown away, so scrap that one. All the other parts are reusable."
  setup:
    - {create: mrp.production, values: {product_id: $desk, product_qty: 8, origin: JOB-2150}, as: m}
    - {confirm: $m}
    - {produce: $m}
  checks:
    - {records: mrp.unbuild, new: true, where: {state: done, product_id: $desk}, sum: {product_qty: 3}}
  solutions:
    - - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $top, quantity: 1}
- problem_id: desks_with_black_legs
  role: manufacturing
  statement: "Plan one manufacturing order for 6 Oak Desks for the trade show, source SHOW-26, to start on 3 February 2026. For this run only, use Black Desk Legs (CMP-125) in place of the steel ones, one for one. Confirm it, but don't produce anything yet."
  setup:
    - {create: product.product, values: {default_code: CMP-125, name: Black Desk Leg, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, standard_price: 17, sale_ok: false}, as: bl}
    - {create: stock.quant, context: {inventory_mode: true}, as: seeded, each: [{product_id: $bl, location_id: $stock, inventory_quantity: 48}]}
    - {call: $seeded, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: mrp.production, new: true, count: 1, where: {product_id: $desk, state: confirmed}, has: {product_qty: 6}}
  solutions:
    - - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $m, values: {move_raw_ids: [[2, $r.id]]}}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 24}]}}
      - {confirm: $m}
- problem_id: screens_first_batch
  role: manufacturing
  statement: "The day shift finished 14 of the 20 Desk Screens on job JOB-2231, using components exactly to the recipe. They are labelled lot DS-0120A. Book those 14 into stock under that lot. The other 6 will be built tomorrow and must stay open."
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {default_code: SCR-500, name: Desk Screen, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: lot, list_price: 85, standard_price: 37}, as: p}
    - {create: mrp.bom, values: {product_tmpl_id: $p.product_tmpl_id, bom_line_ids: [{product_id: $side_panel, product_qty: 2}, {product_id: $screw_kit, product_qty: 1}]}, as: bom}
    - {create: mrp.production, values: {product_id: $p, product_qty: 20, origin: JOB-2231}, as: m}
    - {confirm: $m}
  checks:
    - {records: stock.quant, where: {product_id: $p, location_id: $stock}, sum: {quantity: 14}}
  solutions:
    - - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {find: product.product, where: {default_code: SCR-500}, as: p}
      - {create: stock.lot, values: {name: DS-0120A, product_id: $p}, as: lt}
      - {write: $m, values: {lot_producing_ids: [$lt]}}
      - {produce: $m, quantity: 14}
