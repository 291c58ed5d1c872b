# Model-labelled. All records are test data.
- problem_id: receive_glue_lots
  role: warehouse
  statement: "Ironwood's truck brought part of ${po.name} (their reference IW-7712): 18 tins of Test Wood Glue from lot\nGL-2601, 12 tins from lot GL-2607, and all 100 screw kits. Book the receipt. The other 10 tins follow next\nweek, so they must stay expected.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {default_code: GLU-100, name: Test Wood Glue, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: lot, standard_price: 9}, as: glue}
    - {create: purchase.order, values: {partner_id: $ironwood, partner_ref: IW-7712, order_line: [{product_id: $glue, product_qty: 40, price_unit: 9}, {product_id: $screw_kit, product_qty: 100, price_unit: 5}]}, as: po}
    - {confirm: $po}
  checks:
    - {records: stock.picking, where: {origin: $po.name, state: done}}
  solutions:
    - - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: CMP-130}, as: kits}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 18}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2607, quantity: 12}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
- problem_id: return_to_quarantine
  role: warehouse
  statement: "Brightwater Engineering sent back 3 Task Chairs and 1 Desk Lamp from their order ${first.name}. The goods are\nat our dock. Book the return against that order's delivery and put all of it in WH/Quarantine, not in sellable\nstock. No replacement goes out, and accounts will deal with the money side.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {create: stock.location, values: {name: Quarantine, usage: internal, location_id: $warehouse.view_location_id}, as: quarantine}
    - {create: sale.order, values: {partner_id: $brightwater, order_line: [{product_id: $chair, product_uom_qty: 12}, {product_id: $lamp, product_uom_qty: 6}, {product_id: $mat, product_uom_qty: 6}]}, as: first}
    - {create: sale.order, values: {partner_id: $brightwater, order_line: [{product_id: $chair, product_uom_qty: 4}, {product_id: $lamp, product_uom_qty: 2}]}, as: second}
    - {confirm: [$first, $second]}
    - {deliver: [$first, $second]}
  checks:
    - {records: stock.picking, where: {picking_type_id.code: incoming, state: done}, new: true}
  solutions:
    - - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {return: $out, quantities: {CHR-100: 3, LMP-100: 1}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
- problem_id: showroom_changeover
  role: warehouse
  statement: "We changed the showroom display this morning. 2 Standing Desks and 4 Task Chair Plus went from WH/Stock to\nWH/Showroom, and all the Oak Desks that stood in the showroom went back to WH/Stock. The bookcases stayed\nwhere they were. Record it with internal transfers, and complete them.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {name: Showroom, usage: internal, location_id: $warehouse.view_location_id}, as: showroom}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $desk, location_id: $showroom, inventory_quantity: 3}, {product_id: $bookcase, location_id: $showroom, inventory_quantity: 2}], as: opening}
    - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.picking, where: {picking_type_id.code: internal, state: done}, new: true}
  solutions:
    - - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, product_uom_qty: 2, location_id: $main, location_dest_id: $room}, {product_id: $plus, product_uom_qty: 4, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $room, location_dest_id: $main, move_ids: [{product_id: $oak, product_uom_qty: 3, location_id: $room, location_dest_id: $main}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
- problem_id: van_count
  role: warehouse
  statement: "Here is today's full count of the installers' van, location WH/Van 1. Screw kits: 3 sealed boxes of 12 and 5\nloose. Steel desk legs: 16. Floor mats: 2, which the system does not show there. Nothing else is in the van.\nMake the van's stock agree with the count by inventory adjustment.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {create: stock.location, values: {name: Van 1, usage: internal, location_id: $warehouse.view_location_id}, as: van}
    - {create: stock.location, values: {name: Van 2, usage: internal, location_id: $warehouse.view_location_id}, as: van2}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $screw_kit, location_id: $van, inventory_quantity: 48}, {product_id: $desk_leg, location_id: $van, inventory_quantity: 16}, {product_id: $monitor_arm, location_id: $van, inventory_quantity: 3}, {product_id: $screw_kit, location_id: $van2, inventory_quantity: 30}], as: opening}
    - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.quant, where: {location_id: $van, product_id: $screw_kit}, has: {quantity: 41}}
  solutions:
    - - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {count: $kit, quantity: 41, location: $bin}
      - {count: $arm, quantity: 0, location: $bin}
      - {count: $rug, quantity: 2, location: $bin}
- problem_id: scrap_recalled_lot
  role: warehouse
  statement: "The maker has recalled lot OIL-2511 of Test Finishing Oil, and every can of that lot that we hold was\ndestroyed today. Scrap all of it, from wherever it is stored. The other lots are fine. Do not reorder.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {create: stock.location, values: {name: Paint Shop, usage: internal, location_id: $warehouse.view_location_id}, as: shop}
    - {create: product.product, values: {default_code: OIL-100, name: Test Finishing Oil, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: lot, standard_price: 14}, as: oil}
    - {create: stock.lot, values: {name: OIL-2511, product_id: $oil}, as: bad}
    - {create: stock.lot, values: {name: OIL-2512, product_id: $oil}, as: good}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $oil, lot_id: $bad, location_id: $stock, inventory_quantity: 14}, {product_id: $oil, lot_id: $bad, location_id: $shop, inventory_quantity: 5}, {product_id: $oil, lot_id: $good, location_id: $stock, inventory_quantity: 24}, {product_id: $oil, lot_id: $good, location_id: $shop, inventory_quantity: 8}], as: opening}
    - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.scrap, where: {product_id: $oil, state: done}, new: true}
  solutions:
    - - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Paint Shop}, as: shop}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {find: stock.lot, where: {name: OIL-2512}, as: good}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 14, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 5, lot_id: $bad, location_id: $shop}, as: s}
      - {call: $s, method: action_validate}
- problem_id: ship_serials
  role: warehouse
  statement: "Juniper Legal's order ${so.name} left today. The packer took the Test Office Safes with serial numbers TS-1003\nand TS-1005, whatever the system had reserved. Only 4 of the 6 floor mats fitted on the pallet; the other 2 go\nwith the next run. Record the delivery.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {default_code: SAF-100, name: Test Office Safe, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, tracking: serial, list_price: 640, standard_price: 300}, as: safe}
    - {create: stock.lot, values: {name: TS-1001, product_id: $safe}, as: n1001}
    - {create: stock.lot, values: {name: TS-1002, product_id: $safe}, as: n1002}
    - {create: stock.lot, values: {name: TS-1003, product_id: $safe}, as: n1003}
    - {create: stock.lot, values: {name: TS-1004, product_id: $safe}, as: n1004}
    - {create: stock.lot, values: {name: TS-1005, product_id: $safe}, as: n1005}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $safe, lot_id: $n1001, location_id: $stock, inventory_quantity: 1}, {product_id: $safe, lot_id: $n1002, location_id: $stock, inventory_quantity: 1}, {product_id: $safe, lot_id: $n1003, location_id: $stock, inventory_quantity: 1}, {product_id: $safe, lot_id: $n1004, location_id: $stock, inventory_quantity: 1}, {product_id: $safe, lot_id: $n1005, location_id: $stock, inventory_quantity: 1}], as: opening}
    - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
    - {create: sale.order, values: {partner_id: $juniper, order_line: [{product_id: $safe, product_uom_qty: 2}, {product_id: $mat, product_uom_qty: 6}]}, as: so}
    - {confirm: $so}
  checks:
    - {records: stock.picking, where: {origin: $so.name, state: done}, count: 1}
  solutions:
    - - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {find: stock.lot, where: {name: TS-1005}, as: s1005}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1003.id, quantity: 1}], [0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1005.id, quantity: 1}]]}}
      - {write: $mats, values: {quantity: 4}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
- problem_id: repeat_order
  role: sales
  statement: "Northgate Interiors wants a repeat of the order they placed under their reference NG-5104, but without the\nwhiteboards and with 15 monitor arms instead of 10. The special cabinet price on that order was a one-off:\ntheir normal price list applies to everything. Their new reference is NG-5520, delivery is promised for 17\nFebruary 2026, to their Loading Dock. Enter and confirm it.\n"
  setup:
    - {create: sale.order, values: {partner_id: $northgate, client_order_ref: NG-5104, order_line: [{product_id: $cabinet, product_uom_qty: 8, price_unit: 165}, {product_id: $monitor_arm, product_uom_qty: 10}, {product_id: $whiteboard, product_uom_qty: 3}]}, as: old}
    - {confirm: $old, date: '2025-12-04'}
  checks:
    - {records: sale.order, where: {partner_id: $northgate, state: sale}, new: true, count: 1, has: {client_order_ref: NG-5520}}
  solutions:
    - - {find: res.partner, where: {ref: C1008, is_company: true}, as: cust}
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: sale.order, where: {client_order_ref: NG-5104}, as: old}
      - {create: sale.order, values: {partner_id: $cust, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $arm, product_uom_qty: 15}]}, as: o}
      - {confirm: $o}
- problem_id: goodwill_upgrade
  role: service
  statement: "On Maple Street Books' confirmed order (their reference MB-311), we agreed to upgrade 4 of the 10 Task Chairs\nto Task Chair Plus, at the same unit price that they pay for the Task Chair on that order. Nothing has\nshipped. Amend the order; do not ship or invoice yet.\n"
  setup:
    - {create: sale.order, values: {partner_id: $maple_books, client_order_ref: MB-311, order_line: [{product_id: $chair, product_uom_qty: 10}, {product_id: $bookcase, product_uom_qty: 5}]}, as: order}
    - {write: $order.order_line.0, values: {price_unit: 112}}
    - {confirm: $order}
  checks:
    - {record: $order, has: {state: sale}}
    - {records: sale.order.line, where: {order_id: $order, product_id: $chair_plus}}
  solutions:
    - - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {write: $l, values: {product_uom_qty: 6, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4, price_unit: 112}, as: added}
- problem_id: revise_export_quote
  role: sales
  statement: "Revise quotation SO12343 for Lindenhof: they now want 12 of the chairs, and we give 5% off the chairs, shown\nin the line's discount column. Add Freight at a flat 140 euros, with no discount. Make the quotation valid\nuntil 6 March 2026. They have not accepted yet, and I will send it myself.\n"
  checks:
    - {record: $euro_quotation, has: {state: draft, validity_date: '2026-03-06'}}
  solutions:
    - - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $l, values: {product_uom_qty: 12, discount: 5}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140}, as: added}
      - {write: $o, values: {validity_date: '2026-03-06'}}
- problem_id: split_school_quote
  role: sales
  statement: "Cedar Hill School has budget for only part of our quotation with their reference CH-88. Confirm that quotation\nwith just the desks and chairs on it. Move the bookcases and whiteboards to a separate quotation with customer\nreference CH-88B, on the same prices and tax treatment as quoted (the school is tax-exempt). That one stays a\nquotation until their board meets.\n"
  setup:
    - {create: sale.order, values: {partner_id: $cedar_school, client_order_ref: CH-88, order_line: [{product_id: $desk, product_uom_qty: 4, tax_ids: []}, {product_id: $chair, product_uom_qty: 8, tax_ids: []}, {product_id: $bookcase, product_uom_qty: 6, price_unit: 135, tax_ids: []}, {product_id: $whiteboard, product_uom_qty: 4, tax_ids: []}]}, as: order}
  checks:
    - {record: $order, has: {state: sale}}
    - {records: sale.order, where: {client_order_ref: CH-88B, state: draft}, new: true, count: 1}
  solutions:
    - - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {create: sale.order, values: {partner_id: $o.partner_id, client_order_ref: CH-88B, order_line: [{product_id: $bk, product_uom_qty: 6, price_unit: 135, tax_ids: []}, {product_id: $wb, product_uom_qty: 4, price_unit: 90, tax_ids: []}]}, as: n}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
- problem_id: vendor_acknowledgement
  role: buyer
  statement: "Timberline acknowledged our order ${order.name} with changes, and we accept them. Shelf boards are 8.40 each\nand come only in full packs, so 120 instead of 110. The desk tops slip to 12 February 2026; the other lines\nkeep their date. Their order number is TP-90417: put it in the vendor reference. Update the order. The new\nprice is for this order only.\n"
  setup:
    - {create: purchase.order, values: {partner_id: $timberline, order_line: [{product_id: $desk_top, product_qty: 15, price_unit: 110, date_planned: '2026-01-30 12:00:00'}, {product_id: $side_panel, product_qty: 60, price_unit: 16, date_planned: '2026-01-30 12:00:00'}, {product_id: $shelf, product_qty: 110, price_unit: 8, date_planned: '2026-01-30 12:00:00'}]}, as: order}
    - {confirm: $order}
  checks:
    - {record: $order, has: {state: purchase, partner_ref: TP-90417}}
  solutions:
    - - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: top}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: side}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $board, values: {product_qty: 120, price_unit: 8.4}}
      - {write: $top, values: {date_planned: '2026-02-12 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-90417}}
- problem_id: rush_part_elsewhere
  role: buyer
  statement: "We need 15 of the 60 Task Chairs on ${order.name} (Summit Seating) sooner. Order those 15 from Summit Supply\nat their listed price and normal lead time, confirm that order, and cut the Summit Seating order to 45. Summit\nSeating agreed to hold the price of 54.00 and the date despite the lower quantity.\n"
  setup:
    - {create: purchase.order, values: {partner_id: $summit_seating, order_line: [{product_id: $chair, product_qty: 60, price_unit: 54}]}, as: order}
    - {confirm: $order}
  checks:
    - {records: purchase.order, where: {partner_id: $summit_supply, state: purchase}, new: true, count: 1}
  solutions:
    - - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {create: purchase.order, values: {partner_id: $quick, order_line: [{product_id: $ch, product_qty: 15}]}, as: n}
      - {confirm: $n}
      - {write: $l, values: {product_qty: 45, price_unit: 54}}
- problem_id: import_lamps
  role: buyer
  statement: "Place and confirm an order with Lumen Werk on their offer LW-A-772 (use it as the vendor reference): five\ndozen Desk Lamps at 186 euros a dozen, and 85 euros for shipping on a line of its own, using our Freight\nproduct. Everything is expected on 16 February 2026.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(uom.group_uom)]]}}
    - {write: $ref(uom.product_uom_dozen), values: {active: true}}
    - {write: $lamp, values: {uom_ids: [$ref(uom.product_uom_dozen)]}}
  checks:
    - {records: purchase.order, where: {partner_id: $lumen, state: purchase}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, order_line: [{product_id: $lp, product_qty: 60, price_unit: 15.5, date_planned: '2026-02-16 12:00:00'}, {product_id: $frt, product_qty: 1, price_unit: 85, date_planned: '2026-02-16 12:00:00'}]}, as: n}
      - {confirm: $n}
- problem_id: actual_consumption
  role: manufacturing
  statement: "The manufacturing order for 10 bookcases (source JOB-41) is finished, with all 10 good. The shop used 43 shelf\nboards rather than 40, and 12 screw kits rather than 10; side panels were as planned. Record what was really\nused as the order's consumption, not as scrap, and close it.\n"
  setup:
    - {create: mrp.production, values: {product_id: $bookcase, product_qty: 10, origin: JOB-41}, as: job}
    - {confirm: $job}
  checks:
    - {record: $job, has: {state: done}}
  solutions:
    - - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-210}, as: side}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $board, values: {quantity: 43, picked: true}}
      - {write: $kit, values: {quantity: 12, picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
- problem_id: unbuild_for_parts
  role: manufacturing
  statement: "We took 3 Oak Desks from stock apart for their parts. Record the unbuild by the standard bill of materials.\nOne of the three tops split while being taken off, so scrap that one; all other parts are back in WH/Stock.\n"
  checks:
    - {records: mrp.unbuild, where: {product_id: $desk, state: done}, new: true}
  solutions:
    - - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $top, quantity: 1}
- problem_id: spread_desk_run
  role: manufacturing
  statement: "The shop cannot build all 20 Oak Desks of JOB-52 in one day. Plan it as two confirmed manufacturing orders,\nboth with source JOB-52: 12 desks starting on 27 January 2026, as now scheduled, and the other 8 starting on 3\nFebruary 2026. Nothing has been built yet.\n"
  setup:
    - {create: mrp.production, values: {product_id: $desk, product_qty: 20, origin: JOB-52, user_id: $manufacturing_user, date_start: '2026-01-27 08:00:00'}, as: job}
    - {confirm: $job}
  checks:
    - {records: mrp.production, where: {origin: JOB-52, state: confirmed}, count: 2}
  solutions:
    - - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: mrp.production.split, values: {production_id: $mo, production_detailed_vals_ids: [{quantity: 12, date: '2026-01-27 08:00:00', user_id: $mo.user_id}, {quantity: 8, date: '2026-02-03 08:00:00', user_id: $mo.user_id}]}, method: action_split}
- problem_id: substitute_legs
  role: manufacturing
  statement: "Set up and confirm a manufacturing order for 6 Oak Desks, source JOB-60, to start on 29 January 2026. For this\nrun only, use Test Black Desk Leg (CMP-125) in place of the steel legs, one for one. The other components are\nstandard. Do not produce it yet.\n"
  setup:
    - {create: product.product, values: {default_code: CMP-125, name: Test Black Desk Leg, type: consu, is_storable: true, invoice_policy: delivery, purchase_method: receive, categ_id: $accessories, standard_price: 17, sale_ok: false}, as: black}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $black, location_id: $stock, inventory_quantity: 60}], as: opening}
    - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: mrp.production, where: {product_id: $desk, state: confirmed}, new: true, count: 1, has: {product_qty: 6}}
  solutions:
    - - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-120}, as: old}
      - {write: $mo, values: {move_raw_ids: [[2, $old.id]]}}
      - {write: $mo, values: {move_raw_ids: [{product_id: $black, product_uom_qty: 24}]}}
      - {confirm: $mo}
