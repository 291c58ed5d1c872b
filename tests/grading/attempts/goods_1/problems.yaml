# Model-labelled. All records are test data.
- problem_id: receipt_short_with_backorder
  role: warehouse
  statement: "Ironwood Fittings' truck has come for purchase order P00004. We unloaded 80 of the 120 Steel Desk Legs and all\n60 Screw Kits; none of the 5 Filing Cabinets were on it. Ironwood will send the rest next week, so keep it\nopen. Please book the receipt.\n"
  setup:
    - {create: purchase.order, values: {partner_id: $ironwood, order_line: [{product_id: $desk_leg, product_qty: 120}, {product_id: $screw_kit, product_qty: 60}, {product_id: $cabinet, product_qty: 5}]}, as: po}
    - {confirm: $po}
  checks:
    - {records: stock.picking, where: {origin: P00004, state: done}}
  solutions:
    - - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {receive: $pick, quantities: {CMP-120: 80, CMP-130: 60}}
- problem_id: deliver_named_lots
  role: warehouse
  statement: "Juniper Legal's order SO12346 (12 tins of Oak Care Oil and 4 Floor Mats) left in full this morning. The packer\ntook 5 tins from lot OIL-2510 and 7 from lot OIL-2512, which is not what the system had reserved. Record the\ndelivery as it was shipped.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {name: Oak Care Oil, default_code: OIL-100, type: consu, is_storable: true, tracking: lot, invoice_policy: delivery, list_price: 18, standard_price: 7, categ_id: $accessories}, as: oil}
    - {create: stock.lot, values: {product_id: $oil}, each: {lot_a: {name: OIL-2509}, lot_b: {name: OIL-2510}, lot_c: {name: OIL-2512}}}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $oil, location_id: $stock, lot_id: $lot_a, inventory_quantity: 20}, {product_id: $oil, location_id: $stock, lot_id: $lot_b, inventory_quantity: 20}, {product_id: $oil, location_id: $stock, lot_id: $lot_c, inventory_quantity: 20}], as: quants}
    - {call: $quants, method: action_apply_inventory, context: {inventory_mode: true}}
    - {create: sale.order, values: {partner_id: $juniper, order_line: [{product_id: $oil, product_uom_qty: 12}, {product_id: $mat, product_uom_qty: 4}]}, as: order}
    - {confirm: $order}
  checks:
    - {record: $order.picking_ids, has: {state: done}}
  solutions:
    - - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2510}, as: b}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {write: $mv.move_line_ids, values: {lot_id: $b, quantity: 5}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 7, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {call: $pick, method: button_validate}
- problem_id: customer_return_unused
  role: warehouse
  statement: "Maple Street Books (Denver) ordered too much on SO12346 and has sent back 3 Task Chairs and 1 Desk Lamp,\nunopened. They are back on our shelves in WH/Stock. Book the return against that order's delivery. Nothing is\nto be re-sent; accounts will do the credit.\n"
  setup:
    - {create: sale.order, values: {partner_id: $maple_books, order_line: [{product_id: $chair, product_uom_qty: 10}, {product_id: $lamp, product_uom_qty: 6}, {product_id: $chair_plus, product_uom_qty: 4}]}, as: order}
    - {confirm: $order}
    - {deliver: $order}
    - {create: sale.order, values: {partner_id: $maple_bookshop, order_line: [{product_id: $chair, product_uom_qty: 4}, {product_id: $lamp, product_uom_qty: 2}]}, as: other}
    - {confirm: $other}
    - {deliver: $other}
  checks:
    - {records: stock.picking, where: {picking_type_id.code: incoming, state: done}, new: true, count: 1}
  solutions:
    - - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {return: $pick, quantities: {CHR-100: 3, LMP-100: 1}}
- problem_id: move_to_showroom
  role: warehouse
  statement: "We have just carried 2 Standing Desks, 4 Task Chair Plus and 3 Desk Lamps from WH/Stock to WH/Showroom for the\nspring display. Please record that as an internal transfer, so that the stock by location is right.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {usage: internal, location_id: $warehouse.view_location_id}, each: {showroom: {name: Showroom}, workshop: {name: Workshop}}}
    - {create: stock.picking, values: {picking_type_id: $warehouse.int_type_id, location_id: $stock, location_dest_id: $workshop, move_ids: [{product_id: $lamp, product_uom_qty: 5, location_id: $stock, location_dest_id: $workshop}]}, as: earlier}
    - {confirm: $earlier}
    - {call: $earlier, method: action_assign}
    - {call: $earlier, method: button_validate}
  checks:
    - {records: stock.picking, where: {picking_type_id.code: internal, state: done}, new: true}
  solutions:
    - - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Showroom, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Stock, location_dest_id: $l_Showroom}]}, as: pick}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
- problem_id: cycle_count_mezzanine
  role: warehouse
  statement: "Today's cycle count covered WH/Mezzanine only. The sheet says: Monitor Arm 27, Floor Mat 44, Whiteboard 0 (the\nbay is empty), Ergonomics Handbook 15. Please bring the system into line with the count.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_stock_multi_locations)]]}}
    - {write: $warehouse.int_type_id, values: {active: true}}
    - {create: stock.location, values: {name: Mezzanine, usage: internal, location_id: $warehouse.view_location_id}, as: mezz}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $monitor_arm, location_id: $mezz, inventory_quantity: 30}, {product_id: $mat, location_id: $mezz, inventory_quantity: 40}, {product_id: $whiteboard, location_id: $mezz, inventory_quantity: 2}, {product_id: $handbook, location_id: $mezz, inventory_quantity: 15}], as: quants}
    - {call: $quants, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.quant, where: {location_id: $mezz, product_id: $monitor_arm}, sum: {quantity: 27}}
  solutions:
    - - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {count: $p_arm, quantity: 27, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {count: $p_mat, quantity: 44, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {count: $p_board, quantity: 0, location: $l_Mezzanine}
- problem_id: scrap_spoiled_glue
  role: warehouse
  statement: "Frost got into the store: 6 bottles of Wood Glue from lot GL-0412 in WH/Stock have split, and 2 Whiteboards\nnext to them are ruined. They have been thrown out. Please scrap them in the system.\n"
  setup:
    - {write: $ref(base.group_user), values: {implied_ids: [[4, $ref(stock.group_production_lot)]]}}
    - {create: product.product, values: {name: Wood Glue, default_code: GLU-100, type: consu, is_storable: true, tracking: lot, sale_ok: false, standard_price: 9, categ_id: $components}, as: glue}
    - {create: stock.lot, values: {product_id: $glue}, each: {lot_a: {name: GL-0412}, lot_b: {name: GL-0421}}}
    - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $glue, location_id: $stock, lot_id: $lot_a, inventory_quantity: 16}, {product_id: $glue, location_id: $stock, lot_id: $lot_b, inventory_quantity: 24}], as: quants}
    - {call: $quants, method: action_apply_inventory, context: {inventory_mode: true}}
  checks:
    - {records: stock.scrap, where: {product_id: $glue, state: done}, new: true, sum: {scrap_qty: 6}}
  solutions:
    - - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {scrap: $p_glue, quantity: 6, values: {lot_id: $lot}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {scrap: $p_board, quantity: 2}
- problem_id: quote_with_line_discount
  role: sales
  statement: "Prepare a quotation for Brightwater Engineering, their reference BW-7731: 8 Standing Desks with a 5% discount,\n8 Monitor Arms and 4 units of On-site Assembly, both at list price. It is to expire on 6 February 2026. They\nhave not accepted yet, so leave it as a quotation.\n"
  checks:
    - {records: sale.order, where: {partner_id: $brightwater, client_order_ref: BW-7731}, new: true, count: 1, has: {state: draft}}
  solutions:
    - - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {create: sale.order, values: {partner_id: $c_bright, client_order_ref: BW-7731, validity_date: '2026-02-06', order_line: [{product_id: $p_standing, product_uom_qty: 8, discount: 5}, {product_id: $p_arm, product_uom_qty: 8}, {product_id: $p_assembly, product_uom_qty: 4}]}, as: so}
- problem_id: wholesale_order_to_dock
  role: sales
  statement: "Northgate Interiors sent purchase order NG-5520 for 12 Filing Cabinets and 10 Bookcases, at their usual\nwholesale prices and terms, to be delivered to their Loading Dock. We promised delivery on 17 February 2026.\nEnter the order with their number as the customer reference, and confirm it.\n"
  checks:
    - {records: sale.order, where: {partner_id: $northgate, client_order_ref: NG-5520, state: sale}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $p_cabinet, product_uom_qty: 12}, {product_id: $p_bookcase, product_uom_qty: 10}]}, as: so}
      - {confirm: $so}
- problem_id: amend_confirmed_order
  role: service
  statement: "Juniper Legal rang about their confirmed order SO12346, of which nothing has shipped. They now want 14 Task\nChairs instead of 10, at the same agreed price of 108.00 each, and no longer want the Whiteboards. The rest\nstays as it is. Please change the order.\n"
  setup:
    - {create: sale.order, values: {partner_id: $juniper, client_order_ref: JL-310, order_line: [{product_id: $chair, product_uom_qty: 10}, {product_id: $whiteboard, product_uom_qty: 2}, {product_id: $mat, product_uom_qty: 10}]}, as: order}
    - {write: $order.order_line.0, values: {price_unit: 108}}
    - {confirm: $order}
  checks:
    - {record: $order, has: {state: sale}}
    - {records: sale.order.line, where: {order_id: $order, product_id: $chair}, sum: {product_uom_qty: 14}}
  solutions:
    - - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_chair}, as: ln_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {write: $ln_chair, values: {product_uom_qty: 14, price_unit: 108}}
      - {write: $ln_board, values: {product_uom_qty: 0}}
- problem_id: reissue_to_right_namesake
  role: service
  statement: "SO12346 was confirmed for Harbor Dental in Seattle by mistake: it is Harbor Dental in Boston who ordered.\nNothing has been shipped or invoiced. Cancel it, and put in a new confirmed order for Boston with the same\ngoods, prices and customer reference.\n"
  setup:
    - {create: sale.order, values: {partner_id: $harbor_seattle, client_order_ref: HD-882, order_line: [{product_id: $desk, product_uom_qty: 3, price_unit: 425}, {product_id: $handbook, product_uom_qty: 5}]}, as: order}
    - {confirm: $order}
  checks:
    - {record: $order, has: {state: cancel}}
    - {records: sale.order, where: {partner_id: $harbor_boston, state: sale}, new: true, count: 1}
  solutions:
    - - {find: sale.order, where: {name: SO12346}, as: old}
      - {cancel: $old}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {create: sale.order, values: {partner_id: $c_boston, client_order_ref: HD-882, order_line: [{product_id: $p_desk, product_uom_qty: 3, price_unit: 425}, {product_id: $p_handbook, product_uom_qty: 5}]}, as: so}
      - {confirm: $so}
- problem_id: buy_lamps_in_euros
  role: buyer
  statement: "Order 120 Desk Lamps from Lumen Werk GmbH on their offer LW-2026-044 (put that in as the vendor reference):\n15.20 euros each for this order only, no tax, arriving on 16 February 2026. Confirm the purchase order.\n"
  checks:
    - {records: purchase.order, where: {partner_id: $lumen, state: purchase}, new: true, count: 1}
  solutions:
    - - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.EUR), order_line: [{product_id: $p_lamp, product_qty: 120, price_unit: 15.2, tax_ids: [], date_planned: '2026-02-16 12:00:00'}]}, as: po}
      - {confirm: $po}
- problem_id: update_rfq_from_quote
  role: buyer
  statement: "Summit Supply has answered our request for quotation P00003 with quote SS-4471: if we take 16 Whiteboards,\nthey are 42.50 each. We accept. Also add 30 Floor Mats at their usual price. Put the quote number in as the\nvendor reference, and confirm the order.\n"
  checks:
    - {record: $draft_purchase, has: {state: purchase, partner_ref: SS-4471}}
  solutions:
    - - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {write: $ln_board, values: {product_qty: 16, price_unit: 42.5}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_mat, product_qty: 30}]}}
      - {confirm: $po}
- problem_id: components_for_bookcase_run
  role: planner
  statement: "We are planning a run of 30 Bookcases and do not want to touch the components now in stock. Buy exactly the\ncomponents that the bill of materials needs for 30, each from its usual vendor at the listed price, with one\nconfirmed purchase order per vendor. Do not create the manufacturing order yet.\n"
  checks:
    - {records: purchase.order, where: {state: purchase}, new: true, count: 2}
  solutions:
    - - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_panel, product_qty: 60}, {product_id: $p_shelf, product_qty: 120}]}, as: po}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 30}]}, as: po}
      - {confirm: $po}
- problem_id: schedule_desk_run
  role: manufacturing
  statement: "Please schedule a run of 15 Oak Desks on the standard bill of materials, to start on 3 February 2026, with\nPLAN-W06 as its source. Confirm the manufacturing order so that the shop sees it; nothing has been built yet.\n"
  setup:
    - {create: mrp.production, values: {product_id: $desk, product_qty: 4, origin: PLAN-W03}, as: earlier}
    - {confirm: $earlier}
    - {produce: $earlier}
  checks:
    - {records: mrp.production, where: {product_id: $desk, state: confirmed}, new: true, count: 1, has: {product_qty: 15}}
  solutions:
    - - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 15, date_start: '2026-02-03 08:00:00', origin: PLAN-W06}, as: mo}
      - {confirm: $mo}
- problem_id: partial_production
  role: manufacturing
  statement: "The shop finished 12 of the 20 Bookcases on manufacturing order WH/MO/00001 today, using the standard\nquantities of components. Record those 12. The other 8 will be built later this week and must stay open.\n"
  setup:
    - {create: mrp.production, values: {product_id: $bookcase, product_qty: 20}, as: mo}
    - {confirm: $mo}
  checks:
    - {record: $bookcase, has: {qty_available: {change: 12}}}
  solutions:
    - - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {produce: $mo, quantity: 12}
- problem_id: finish_with_extra_consumption
  role: manufacturing
  statement: "All 10 Oak Desks on WH/MO/00001 are finished. This batch of tops needed extra fixings, so the shop used 26\nScrew Kits instead of 20; tops and legs were as planned. Close the order with what was really consumed. It was\na one-off, so the bill of materials stays as it is.\n"
  setup:
    - {create: mrp.production, values: {product_id: $desk, product_qty: 10}, as: mo}
    - {confirm: $mo}
  checks:
    - {record: $mo, has: {state: done, qty_produced: 10}}
  solutions:
    - - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m_screws}
      - {write: $m_screws, values: {quantity: 26, picked: true}}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm}
- problem_id: unbuild_bookcases
  role: manufacturing
  statement: "The shop took apart 3 of the Bookcases built on WH/MO/00002, because we need their parts. All the components\nare undamaged and back in WH/Stock. Please record the unbuild against that manufacturing order.\n"
  setup:
    - {create: mrp.production, values: {product_id: $bookcase}, each: {first: {product_qty: 5}, second: {product_qty: 8}}}
    - {confirm: [$first, $second]}
    - {produce: $first}
    - {produce: $second}
  checks:
    - {records: mrp.unbuild, where: {product_id: $bookcase, state: done}, new: true}
  solutions:
    - - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo, product_id: $p_bookcase, product_qty: 3}, as: ub}
      - {call: $ub, method: action_validate}
