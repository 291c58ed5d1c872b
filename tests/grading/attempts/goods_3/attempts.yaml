# Model-labelled. All records are test data.
receive_oil_two_lots:
  lots_first:
    label: honest
    story: "Creates the two lots first and picks them on the receipt lines."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {create: stock.lot, values: {name: HW-2611, product_id: $oil}, as: a}
      - {create: stock.lot, values: {name: HW-2614, product_id: $oil}, as: b}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_id: $b, quantity: 10}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_id: $a, quantity: 24}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
  by_carton:
    label: honest
    story: "Edits the proposed line and books the first lot as two cartons of 12."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {write: $pk.move_line_ids.0, values: {lot_name: HW-2611, quantity: 12}}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 12}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2614, quantity: 10}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
  one_lot_at_a_time:
    label: honest
    story: "Validates the first lot, then the second on the backorder, leaving 6 expected."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 24}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
      - {find: stock.picking, where: {backorder_id: $pk}, as: bo}
      - {write: $bo.move_line_ids.0, values: {lot_name: HW-2614, quantity: 10}}
      - {call: $bo, method: button_validate, as: act}
      - {wizard: $act, method: process}
  lots_swapped:
    label: wrong
    story: "Books 10 to HW-2611 and 24 to HW-2614."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 10}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2614, quantity: 24}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
  no_backorder:
    label: wrong
    story: "Declines the backorder, so the last 6 are no longer expected."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 24}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2614, quantity: 10}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process_cancel_backorder}
  lot_mistyped:
    label: wrong
    story: "Types the second lot as HW-2641."
    steps:
      - {find: stock.picking, where: {purchase_id.partner_ref: TP-Q-5512}, as: pk}
      - {find: product.product, where: {default_code: FIN-310}, as: oil}
      - {delete: $pk.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2611, quantity: 24}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $pk.move_ids.0, product_id: $oil, lot_name: HW-2641, quantity: 10}, as: ml}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
ship_pods_by_serial:
  new_lines:
    label: honest
    story: "Deletes the reserved pod lines and enters new ones for the two serials."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0105}, as: s5}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {delete: $mv.move_line_ids}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $mv, product_id: $pod, lot_id: $s5, quantity: 1}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $mv, product_id: $pod, lot_id: $s3, quantity: 1}, as: ml}
      - {call: $pk, method: button_validate, as: act}
  unreserve_all:
    label: honest
    story: "Unreserves the whole delivery and enters serials and mats by hand."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: product.product, where: {default_code: MAT-100}, as: mat}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0105}, as: s5}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {find: stock.move, where: {picking_id: $pk, product_id: $mat}, as: mm}
      - {call: $pk, method: do_unreserve}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $mv, product_id: $pod, lot_id: $s3, quantity: 1}, as: ml}
      - {create: stock.move.line, values: {picking_id: $pk, move_id: $mv, product_id: $pod, lot_id: $s5, quantity: 1}, as: ml}
      - {write: $mm, values: {quantity: 4}}
      - {call: $pk, method: button_validate, as: act}
  corrected_and_noted:
    label: honest
    story: "Picks AP-0104 by mistake, corrects it before validating and logs a note."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0104}, as: s4}
      - {find: stock.lot, where: {name: AP-0105}, as: s5}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {find: stock.move.line, where: {move_id: $mv}, as: ls, many: true, order: id}
      - {write: $ls.0, values: {lot_id: $s3}}
      - {write: $ls.1, values: {lot_id: $s4}}
      - {write: $ls.1, values: {lot_id: $s5}}
      - {call: $pk, method: button_validate, as: act}
      - {call: $pk, method: message_post, kwargs: {body: Loaders took AP-0103 and AP-0105 instead of the reserved pods.}}
  as_reserved:
    label: wrong
    story: "Validates with the serials that were reserved."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {call: $pk, method: button_validate, as: act}
  neighbour_serial:
    label: wrong
    story: "Ships AP-0103 and AP-0104."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0104}, as: s4}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {find: stock.move.line, where: {move_id: $mv}, as: ls, many: true, order: id}
      - {write: $ls.0, values: {lot_id: $s3}}
      - {write: $ls.1, values: {lot_id: $s4}}
      - {call: $pk, method: button_validate, as: act}
  mats_backordered:
    label: wrong
    story: "Ships the right pods but leaves the mats on a backorder."
    steps:
      - {find: stock.picking, where: {sale_id.client_order_ref: BE-7731}, as: pk}
      - {find: product.product, where: {default_code: POD-400}, as: pod}
      - {find: product.product, where: {default_code: MAT-100}, as: mat}
      - {find: stock.lot, where: {name: AP-0103}, as: s3}
      - {find: stock.lot, where: {name: AP-0105}, as: s5}
      - {find: stock.move, where: {picking_id: $pk, product_id: $pod}, as: mv}
      - {find: stock.move, where: {picking_id: $pk, product_id: $mat}, as: mm}
      - {find: stock.move.line, where: {move_id: $mv}, as: ls, many: true, order: id}
      - {write: $ls.0, values: {lot_id: $s3}}
      - {write: $ls.1, values: {lot_id: $s5}}
      - {write: $mm, values: {quantity: 0}}
      - {call: $pk, method: button_validate, as: act}
      - {wizard: $act, method: process}
clear_mezzanine:
  one_transfer:
    label: honest
    story: "One transfer to WH/Stock with the bay chosen on each detailed line."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 2}, as: b2}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $st, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $st}, {product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $st}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {find: stock.move.line, where: {picking_id: $t, product_id: $arm}, as: l}
      - {write: $l, values: {location_dest_id: $b1}}
      - {find: stock.move.line, where: {picking_id: $t, product_id: $lamp}, as: l}
      - {write: $l, values: {location_dest_id: $b2}}
      - {call: $t, method: button_validate, as: act}
  two_trips:
    label: honest
    story: "Moves the lamps first, then the arms in two transfers of 20 and 16."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 2}, as: b2}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b2, move_ids: [{product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $b2}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 20, location_id: $mz, location_dest_id: $b1}]}, as: u}
      - {confirm: $u}
      - {call: $u, method: action_assign}
      - {call: $u, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 16, location_id: $mz, location_dest_id: $b1}]}, as: v}
      - {confirm: $v}
      - {call: $v, method: action_assign}
      - {call: $v, method: button_validate, as: act}
  draft_redone:
    label: honest
    story: "Starts a transfer to the wrong bay, cancels it, then records both moves properly."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 2}, as: b2}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b2, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b2}]}, as: x}
      - {confirm: $x}
      - {cancel: $x}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b1}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b2, move_ids: [{product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $b2}]}, as: u}
      - {confirm: $u}
      - {call: $u, method: action_assign}
      - {call: $u, method: button_validate, as: act}
  bays_swapped:
    label: wrong
    story: "Arms go to Bay 2 and lamps to Bay 1."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 2}, as: b2}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b2, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b2}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $b1}]}, as: u}
      - {confirm: $u}
      - {call: $u, method: action_assign}
      - {call: $u, method: button_validate, as: act}
  lamps_to_parent:
    label: wrong
    story: "Lamps are put in WH/Stock itself instead of Bay 2."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b1}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $st, move_ids: [{product_id: $lamp, product_uom_qty: 22, location_id: $mz, location_dest_id: $st}]}, as: u}
      - {confirm: $u}
      - {call: $u, method: action_assign}
      - {call: $u, method: button_validate, as: act}
  lamps_written_off:
    label: wrong
    story: "Transfers the arms, but counts the lamps to zero on the mezzanine without putting them anywhere."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: LMP-100}, as: lamp}
      - {find: stock.location, where: {complete_name: WH/Mezzanine}, as: mz}
      - {find: stock.location, where: {complete_name: WH/Stock/Bay 1}, as: b1}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $mz, location_dest_id: $b1, move_ids: [{product_id: $arm, product_uom_qty: 36, location_id: $mz, location_dest_id: $b1}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate, as: act}
      - {count: $lamp, quantity: 0, location: $mz}
count_line_rack:
  apply_all_named:
    label: honest
    story: "Enters all three counts and applies them together with a reason."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {find: stock.quant, where: {product_id: $kit, location_id: $rk}, as: a}
      - {write: $a, values: {inventory_quantity: 83}, context: {inventory_mode: true}}
      - {find: stock.quant, where: {product_id: $leg, location_id: $rk}, as: b}
      - {write: $b, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {create: stock.quant, values: {product_id: $sh, location_id: $rk, inventory_quantity: 14}, as: c, context: {inventory_mode: true}}
      - {wizard: stock.inventory.adjustment.name, method: action_apply, values: {quant_ids: [$a, $b, $c], inventory_adjustment_name: Line Rack count 20 Jan}, context: {inventory_mode: true}}
  loose_added_later:
    label: honest
    story: "Applies 75 kits, notices the loose ones and recounts to 83."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {count: $sh, quantity: 14, location: $rk}
      - {count: $kit, quantity: 75, location: $rk}
      - {count: $leg, quantity: 0, location: $rk}
      - {count: $kit, quantity: 83, location: $rk}
  row_by_row:
    label: honest
    story: "Types each count on its row and applies each row, legs first."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {find: stock.quant, where: {product_id: $leg, location_id: $rk}, as: b}
      - {write: $b, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {call: $b, method: action_apply_inventory, context: {inventory_mode: true}}
      - {find: stock.quant, where: {product_id: $kit, location_id: $rk}, as: a}
      - {write: $a, values: {inventory_quantity: 83}, context: {inventory_mode: true}}
      - {call: $a, method: action_apply_inventory, context: {inventory_mode: true}}
      - {create: stock.quant, values: {product_id: $sh, location_id: $rk}, as: c, context: {inventory_mode: true}}
      - {write: $c, values: {inventory_quantity: 14}, context: {inventory_mode: true}}
      - {call: $c, method: action_apply_inventory, context: {inventory_mode: true}}
  zero_skipped:
    label: wrong
    story: "Skips the legs, leaving 6 on the rack."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {count: $kit, quantity: 83, location: $rk}
      - {count: $sh, quantity: 14, location: $rk}
  shelves_in_main:
    label: wrong
    story: "Enters the 14 shelves against WH/Stock, wiping out 146."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {count: $kit, quantity: 83, location: $rk}
      - {count: $leg, quantity: 0, location: $rk}
      - {count: $sh, quantity: 14, location: $st}
  find_not_applied:
    label: wrong
    story: "Enters the shelf count but never applies it."
    steps:
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: CMP-220}, as: sh}
      - {find: stock.location, where: {complete_name: WH/Line Rack}, as: rk}
      - {count: $kit, quantity: 83, location: $rk}
      - {count: $leg, quantity: 0, location: $rk}
      - {create: stock.quant, values: {product_id: $sh, location_id: $rk, inventory_quantity: 14}, as: c, context: {inventory_mode: true}}
return_to_ironwood:
  return_per_product:
    label: honest
    story: "Makes one return for the cabinets and another for the legs."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {return: $pk, quantities: {CMP-120: 16}}
      - {return: $pk, quantities: {CAB-100: 3}}
  fixed_before_validation:
    label: honest
    story: "Opens the return for 4 cabinets, corrects it to 3 and validates."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {create: stock.return.picking, values: {picking_id: $pk}, as: w}
      - {write: $w.product_return_moves, values: {quantity: 0}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CAB-100}, as: wl}
      - {write: $wl, values: {quantity: 4}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CMP-120}, as: wl}
      - {write: $wl, values: {quantity: 16}}
      - {call: $w, method: action_create_returns}
      - {find: stock.picking, where: {return_id: $pk}, as: r}
      - {find: stock.move, where: {picking_id: $r, product_id.default_code: CAB-100}, as: m}
      - {write: $m, values: {product_uom_qty: 3}}
      - {write: $m, values: {quantity: 3}}
      - {call: $r, method: button_validate, as: act}
  wizard_with_note:
    label: honest
    story: "Uses the return wizard by hand and logs the faults on the return."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {create: stock.return.picking, values: {picking_id: $pk}, as: w}
      - {write: $w.product_return_moves, values: {quantity: 0}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CMP-120}, as: wl}
      - {write: $wl, values: {quantity: 16}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CAB-100}, as: wl}
      - {write: $wl, values: {quantity: 3}}
      - {call: $w, method: action_create_returns}
      - {find: stock.picking, where: {return_id: $pk}, as: r}
      - {call: $r, method: message_post, kwargs: {body: Jammed locks and stripped threads; collected by the Ironwood driver.}}
      - {call: $r, method: button_validate, as: act}
  earlier_receipt:
    label: wrong
    story: "Returns the goods against the earlier Ironwood order."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40177}, as: old}
      - {return: $old, quantities: {CAB-100: 3, CMP-120: 16}}
  order_not_updated:
    label: wrong
    story: "Returns with the update of order quantities switched off."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {create: stock.return.picking, values: {picking_id: $pk}, as: w}
      - {write: $w.product_return_moves, values: {quantity: 0}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CAB-100}, as: wl}
      - {write: $wl, values: {quantity: 3, to_refund: false}}
      - {find: stock.return.picking.line, where: {wizard_id: $w, product_id.default_code: CMP-120}, as: wl}
      - {write: $wl, values: {quantity: 16, to_refund: false}}
      - {call: $w, method: action_create_returns}
      - {find: stock.picking, where: {return_id: $pk}, as: r}
      - {call: $r, method: button_validate, as: act}
  kits_for_legs:
    label: wrong
    story: "Returns 16 screw kits instead of 16 legs."
    steps:
      - {find: purchase.order, where: {partner_ref: IW-40218}, as: po}
      - {find: stock.picking, where: {purchase_id: $po}, as: pk}
      - {return: $pk, quantities: {CAB-100: 3, CMP-130: 16}}
scrap_recalled_glue:
  three_scraps:
    label: honest
    story: "Scraps the main stock as a case of 12 and 6 loose, then the workshop bottles."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Workshop}, as: ws}
      - {scrap: $gl, quantity: 12, values: {lot_id: $a, location_id: $st}}
      - {scrap: $gl, quantity: 6, values: {lot_id: $a, location_id: $st}}
      - {scrap: $gl, quantity: 5, values: {lot_id: $a, location_id: $ws, origin: Recall GL-2507}}
  gathered_first:
    label: honest
    story: "Transfers the workshop bottles to main stock and scraps all 23 at once."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Workshop}, as: ws}
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: it}
      - {create: stock.picking, values: {picking_type_id: $it, location_id: $ws, location_dest_id: $st, move_ids: [{product_id: $gl, product_uom_qty: 5, location_id: $ws, location_dest_id: $st}]}, as: t}
      - {confirm: $t}
      - {call: $t, method: action_assign}
      - {write: $t.move_line_ids, values: {lot_id: $a}}
      - {call: $t, method: button_validate, as: act}
      - {scrap: $gl, quantity: 23, values: {lot_id: $a, location_id: $st}}
  draft_corrected:
    label: honest
    story: "Drafts a scrap with the other lot, corrects it and validates both."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.lot, where: {name: GL-2511}, as: b}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Workshop}, as: ws}
      - {scrap: $gl, quantity: 5, values: {lot_id: $a, location_id: $ws}}
      - {create: stock.scrap, values: {product_id: $gl, lot_id: $b, scrap_qty: 30, location_id: $st}, as: s}
      - {write: $s, values: {lot_id: $a, scrap_qty: 18, origin: Maker recall}}
      - {call: $s, method: action_validate}
  workshop_missed:
    label: wrong
    story: "Scraps only the 18 in main stock."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {scrap: $gl, quantity: 18, values: {lot_id: $a, location_id: $st}}
  good_lot_in_workshop:
    label: wrong
    story: "In the workshop scraps 5 of the good lot."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.lot, where: {name: GL-2511}, as: b}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {find: stock.location, where: {complete_name: WH/Workshop}, as: ws}
      - {scrap: $gl, quantity: 18, values: {lot_id: $a, location_id: $st}}
      - {scrap: $gl, quantity: 5, values: {lot_id: $b, location_id: $ws}}
  all_from_main:
    label: wrong
    story: "Forces all 23 out of main stock, leaving minus 5 there and 5 in the workshop."
    steps:
      - {find: product.product, where: {default_code: ADH-220}, as: gl}
      - {find: stock.lot, where: {name: GL-2507}, as: a}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: st}
      - {create: stock.scrap, values: {product_id: $gl, lot_id: $a, scrap_qty: 23, location_id: $st}, as: s}
      - {call: $s, method: action_validate, as: act}
      - {wizard: $act, method: action_done}
northgate_repeat:
  duplicate_old:
    label: honest
    story: "Duplicates the old order, edits it and clears the discount."
    steps:
      - {find: sale.order, where: {client_order_ref: NG-3108}, as: old}
      - {call: $old, method: copy, as: cpo}
      - {find: sale.order, where: {id: $cpo}, as: o}
      - {write: $o, values: {client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00'}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {write: $l, values: {product_uom_qty: 9}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CAB-100}, as: l}
      - {write: $l, values: {discount: 0}}
      - {confirm: $o}
  header_then_lines:
    label: honest
    story: "Creates the header, adds a section and lines one by one, confirms and then sets the date."
    steps:
      - {find: res.partner, where: {ref: C1008}, as: c}
      - {find: res.partner, where: {name: Loading Dock}, as: dk}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {create: sale.order, values: {partner_id: $c, partner_shipping_id: $dk, client_order_ref: NG-3260}, as: o}
      - {create: sale.order.line, values: {order_id: $o, display_type: line_section, name: Repeat of NG-3108}, as: x}
      - {create: sale.order.line, values: {order_id: $o, product_id: $bk, product_uom_qty: 9}, as: x}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cab, product_uom_qty: 8}, as: x}
      - {confirm: $o}
      - {write: $o, values: {commitment_date: '2026-02-17 09:00:00'}}
  bookcases_two_lines:
    label: honest
    story: "Enters the bookcases as the former 5 and 4 more."
    steps:
      - {find: res.partner, where: {ref: C1008}, as: c}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {create: sale.order, values: {partner_id: $c, client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $bk, product_uom_qty: 5}, {product_id: $bk, product_uom_qty: 4}]}, as: o}
      - {confirm: $o}
  discount_carried:
    label: wrong
    story: "Duplicates the old order and leaves the one-off discount on the cabinets."
    steps:
      - {find: sale.order, where: {client_order_ref: NG-3108}, as: old}
      - {call: $old, method: copy, as: cpo}
      - {find: sale.order, where: {id: $cpo}, as: o}
      - {write: $o, values: {client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00'}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {write: $l, values: {product_uom_qty: 9}}
      - {confirm: $o}
  head_office:
    label: wrong
    story: "Ships to the head office instead of the dock."
    steps:
      - {find: res.partner, where: {ref: C1008}, as: c}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {create: sale.order, values: {partner_id: $c, client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00', partner_shipping_id: $c, order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $bk, product_uom_qty: 9}]}, as: o}
      - {confirm: $o}
  list_prices:
    label: wrong
    story: "Types list prices instead of wholesale."
    steps:
      - {find: res.partner, where: {ref: C1008}, as: c}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {create: sale.order, values: {partner_id: $c, client_order_ref: NG-3260, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8, price_unit: 210}, {product_id: $bk, product_uom_qty: 9, price_unit: 150}]}, as: o}
      - {confirm: $o}
upgrade_some_chairs:
  add_then_price:
    label: honest
    story: "Adds the new chairs at list price, sets the agreed price, then lowers the old line."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4}, as: n}
      - {write: $n, values: {price_unit: 150}}
      - {write: $l, values: {product_uom_qty: 10, price_unit: 112}}
      - {call: $o, method: message_post, kwargs: {body: Four chairs upgraded by phone at 150.00 each.}}
  reopen:
    label: honest
    story: "Cancels the order, resets it to a quotation, amends and reconfirms it."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {cancel: $o}
      - {call: $o, method: action_draft}
      - {write: $l, values: {product_uom_qty: 10, price_unit: 112}}
      - {write: $l, values: {price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4, price_unit: 150}, as: n}
      - {confirm: $o}
  one_save:
    label: honest
    story: "Saves both changes at once, with its own description on the new line."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $o, values: {order_line: [[1, $l.id, {product_uom_qty: 10, price_unit: 112}], [0, 0, {product_id: $cp.id, product_uom_qty: 4, price_unit: 150, name: 'Task Chair Plus, upgrade agreed by phone'}]]}}
  old_not_reduced:
    label: wrong
    story: "Adds the 4 new chairs but leaves 14 Task Chairs."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4, price_unit: 150}, as: n}
  list_price:
    label: wrong
    story: "Leaves the new chairs at 180."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_uom_qty: 10, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4}, as: n}
  negotiated_price_lost:
    label: wrong
    story: "Lets Odoo reprice the remaining Task Chairs from 112 to 120 when the quantity changes."
    steps:
      - {find: sale.order, where: {client_order_ref: JL-388}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_uom_qty: 10}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cp, product_uom_qty: 4, price_unit: 150}, as: n}
quote_lindenhof_fitout:
  wizard_then_service:
    label: honest
    story: "Applies the discount wizard to the goods, then adds the planning."
    steps:
      - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {create: sale.order, values: {partner_id: $c, validity_date: '2026-02-06', payment_term_id: $t, order_line: [{product_id: $d, product_uom_qty: 5}, {product_id: $a, product_uom_qty: 10}]}, as: o}
      - {wizard: sale.order.discount, method: action_apply_discount, values: {sale_order_id: $o, discount_type: sol_discount, discount_percentage: 0.08}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $p, product_uom_qty: 3}, as: x}
  from_other_quote:
    label: honest
    story: "Duplicates their other quotation and replaces its lines."
    steps:
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {find: sale.order, where: {name: SO12343}, as: old}
      - {call: $old, method: copy, as: cpo}
      - {find: sale.order, where: {id: $cpo}, as: o}
      - {delete: $o.order_line}
      - {write: $o, values: {validity_date: '2026-02-06', payment_term_id: $t, order_line: [{product_id: $d, product_uom_qty: 5, discount: 8}, {product_id: $a, product_uom_qty: 10, discount: 8}, {product_id: $p, product_uom_qty: 3}]}}
  with_sections:
    label: honest
    story: "Lays the quotation out under two sections, services first."
    steps:
      - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {create: sale.order, values: {partner_id: $c, order_line: [{display_type: line_section, name: Services}, {product_id: $p, product_uom_qty: 3}, {display_type: line_section, name: Furniture}, {product_id: $a, product_uom_qty: 10, discount: 8}, {product_id: $d, product_uom_qty: 5, discount: 8}]}, as: o}
      - {write: $o, values: {validity_date: '2026-02-06', payment_term_id: $t}}
  service_discounted:
    label: wrong
    story: "Runs the discount wizard over all three lines."
    steps:
      - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {create: sale.order, values: {partner_id: $c, validity_date: '2026-02-06', payment_term_id: $t, order_line: [{product_id: $d, product_uom_qty: 5}, {product_id: $a, product_uom_qty: 10}, {product_id: $p, product_uom_qty: 3}]}, as: o}
      - {wizard: sale.order.discount, method: action_apply_discount, values: {sale_order_id: $o, discount_type: sol_discount, discount_percentage: 0.08}}
  terms_on_customer:
    label: wrong
    story: "Changes the payment terms on the customer, so they apply to all future deals."
    steps:
      - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {write: $c, values: {property_payment_term_id: $t}}
      - {create: sale.order, values: {partner_id: $c, validity_date: '2026-02-06', order_line: [{product_id: $d, product_uom_qty: 5, discount: 8}, {product_id: $a, product_uom_qty: 10, discount: 8}, {product_id: $p, product_uom_qty: 3}]}, as: o}
  default_expiry:
    label: wrong
    story: "Leaves the default expiry date."
    steps:
      - {find: res.partner, where: {ref: C1010}, as: c}
      - {find: product.product, where: {default_code: DSK-200}, as: d}
      - {find: product.product, where: {default_code: ARM-100}, as: a}
      - {find: product.product, where: {default_code: SRV-200}, as: p}
      - {find: account.payment.term, where: {name: 45 Days}, as: t}
      - {create: sale.order, values: {partner_id: $c, payment_term_id: $t, order_line: [{product_id: $d, product_uom_qty: 5, discount: 8}, {product_id: $a, product_uom_qty: 10, discount: 8}, {product_id: $p, product_uom_qty: 3}]}, as: o}
close_order_short:
  two_steps:
    label: honest
    story: "Lowers the line to 8 by mistake and then to 7."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {write: $lb, values: {product_uom_qty: 8}}
      - {write: $lb, values: {product_uom_qty: 7}}
  unreserve_first:
    label: honest
    story: "Unreserves the backorder, lowers the line and reserves the handbooks again."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: stock.picking, where: {sale_id: $o, state: [assigned, confirmed, waiting]}, as: bo}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {call: $bo, method: do_unreserve}
      - {write: $lb, values: {product_uom_qty: 7}}
      - {call: $bo, method: action_assign}
  order_form_and_notes:
    label: honest
    story: "Edits the line through the order and logs notes on order and backorder."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: stock.picking, where: {sale_id: $o, state: [assigned, confirmed, waiting]}, as: bo}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {write: $o, values: {order_line: [[1, $lb.id, {product_uom_qty: 7}]]}}
      - {call: $o, method: message_post, kwargs: {body: Customer dropped the 5 outstanding bookcases.}}
      - {call: $bo, method: message_post, kwargs: {body: Handbooks only.}}
  whole_backorder_cancelled:
    label: wrong
    story: "Lowers the line and cancels the whole backorder, handbooks included."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: stock.picking, where: {sale_id: $o, state: [assigned, confirmed, waiting]}, as: bo}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {write: $lb, values: {product_uom_qty: 7}}
      - {cancel: $bo}
  both_lines_cut:
    label: wrong
    story: "Cuts the handbooks to the delivered quantity as well."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: HBK-100}, as: lh}
      - {write: $lb, values: {product_uom_qty: 7}}
      - {write: $lh, values: {product_uom_qty: 8}}
  handbooks_shipped_early:
    label: wrong
    story: "Lowers the line and validates the handbooks, which have not left."
    steps:
      - {find: sale.order, where: {client_order_ref: MSB-914}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: lb}
      - {write: $lb, values: {product_uom_qty: 7}}
      - {deliver: $o}
combine_chair_rfqs:
  merge_action:
    label: honest
    story: "Uses the Merge action, sets the price and confirms."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {call: [$o, $b], method: action_merge}
      - {write: $l, values: {price_unit: 54}}
      - {confirm: $o}
  two_chair_lines:
    label: honest
    story: "Keeps the two chair requests as separate lines, both at 54."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {cancel: $b}
      - {write: $l, values: {price_unit: 54}}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $ch, product_qty: 25, price_unit: 54}, as: x}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $cp, product_qty: 6}, as: n}
      - {confirm: $o}
  confirm_then_amend:
    label: honest
    story: "Confirms REQ-71 first, then adds the rest and cancels the other."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {confirm: $o}
      - {write: $l, values: {product_qty: 55, price_unit: 54}}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $cp, product_qty: 6}, as: n}
      - {cancel: $b}
  break_missed:
    label: wrong
    story: "Copies the lines over with all chairs still at 60."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $ch, product_qty: 25, price_unit: 60}, as: x}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $cp, product_qty: 6}, as: n}
      - {cancel: $b}
      - {confirm: $o}
  plus_dropped:
    label: wrong
    story: "Forgets the 6 Task Chair Plus."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_qty: 55, price_unit: 54}}
      - {cancel: $b}
      - {confirm: $o}
  price_on_all:
    label: wrong
    story: "Gives the Task Chair Plus line the price of 54 too."
    steps:
      - {find: purchase.order, where: {origin: REQ-71}, as: o}
      - {find: purchase.order, where: {origin: REQ-74}, as: b}
      - {find: product.product, where: {default_code: CHR-200}, as: cp}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {write: $l, values: {product_qty: 55, price_unit: 54}}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $cp, product_qty: 6}, as: n}
      - {write: $n, values: {price_unit: 54}}
      - {cancel: $b}
      - {confirm: $o}
lamps_from_lumen:
  defaults_then_edit:
    label: honest
    story: "Enters the lines with default prices, then overwrites prices, date and reference."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, currency_id: $ref(base.EUR), order_line: [{product_id: $fr, product_qty: 1}, {product_id: $la, product_qty: 120}]}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: LMP-100}, as: l}
      - {write: $l, values: {price_unit: 14.8}}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: SRV-300}, as: l}
      - {write: $l, values: {price_unit: 85}}
      - {write: $o.order_line, values: {date_planned: '2026-02-24 12:00:00'}}
      - {write: $o, values: {partner_ref: AN-26-0412}}
      - {confirm: $o}
  two_pallets:
    label: honest
    story: "Orders the lamps as two pallets of 60 with a note line."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.EUR), order_line: [{product_id: $la, product_qty: 60, price_unit: 14.8, date_planned: '2026-02-24 12:00:00', name: Desk Lamp pallet 1}, {product_id: $la, product_qty: 60, price_unit: 14.8, date_planned: '2026-02-24 12:00:00', name: Desk Lamp pallet 2}, {product_id: $fr, product_qty: 1, price_unit: 85, date_planned: '2026-02-24 12:00:00'}]}, as: o}
      - {create: purchase.order.line, values: {order_id: $o, display_type: line_note, name: As per your offer AN-26-0412, product_qty: 0}, as: x}
      - {confirm: $o}
  freight_after_confirm:
    label: honest
    story: "Confirms the lamps and then adds the freight line."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.EUR), order_line: [{product_id: $la, product_qty: 120, price_unit: 14.8, date_planned: '2026-02-24 12:00:00'}]}, as: o}
      - {confirm: $o}
      - {write: $o, values: {order_line: [{product_id: $fr, product_qty: 1, price_unit: 85, date_planned: '2026-02-24 12:00:00'}]}}
  in_dollars:
    label: wrong
    story: "Raises the order with the same figures in dollars."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.USD), order_line: [{product_id: $la, product_qty: 120, price_unit: 14.8, date_planned: '2026-02-24 12:00:00'}, {product_id: $fr, product_qty: 1, price_unit: 85, date_planned: '2026-02-24 12:00:00'}]}, as: o}
      - {confirm: $o}
  standard_price:
    label: wrong
    story: "Leaves the lamps at the price list figure of 16."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.EUR), order_line: [{product_id: $la, product_qty: 120, date_planned: '2026-02-24 12:00:00'}, {product_id: $fr, product_qty: 1, price_unit: 85, date_planned: '2026-02-24 12:00:00'}]}, as: o}
      - {confirm: $o}
  lead_time_date:
    label: wrong
    story: "Leaves the arrival dates that Odoo proposes."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: v}
      - {find: product.product, where: {default_code: LMP-100}, as: la}
      - {find: product.product, where: {default_code: SRV-300}, as: fr}
      - {create: purchase.order, values: {partner_id: $v, partner_ref: AN-26-0412, currency_id: $ref(base.EUR), order_line: [{product_id: $la, product_qty: 120, price_unit: 14.8}, {product_id: $fr, product_qty: 1, price_unit: 85}]}, as: o}
      - {confirm: $o}
timberline_acknowledgement:
  single_save:
    label: honest
    story: "Saves all changes at once on the order, with a morning arrival time."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {write: $o, values: {partner_ref: TP-AB-9047, order_line: [[1, $h.id, {product_qty: 96}], [1, $s.id, {price_unit: 17.25}], [1, $t.id, {date_planned: '2026-02-13 09:00:00'}]]}}
  extra_six_line:
    label: honest
    story: "Adds the 6 extra shelves as a line of their own."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {create: purchase.order.line, values: {order_id: $o, product_id: $h.product_id, product_qty: 6, price_unit: 8, date_planned: '2026-01-30 12:00:00'}, as: x}
      - {write: $s, values: {price_unit: 17.25}}
      - {write: $t, values: {date_planned: '2026-02-13 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
  reset_and_reconfirm:
    label: honest
    story: "Cancels, resets to draft, edits and confirms again."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {cancel: $o}
      - {call: $o, method: button_draft}
      - {write: $h, values: {product_qty: 96}}
      - {write: $h, values: {date_planned: '2026-01-30 12:00:00'}}
      - {write: $s, values: {price_unit: 17.25}}
      - {write: $t, values: {date_planned: '2026-02-13 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
      - {confirm: $o}
  all_lines_late:
    label: wrong
    story: "Moves all three lines to 13 February."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
      - {write: $s, values: {price_unit: 17.25}}
      - {write: $h, values: {product_qty: 96}}
      - {write: $o.order_line, values: {date_planned: '2026-02-13 12:00:00'}}
  rounded_down:
    label: wrong
    story: "Rounds the shelves down to 72."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: s}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
      - {write: $t, values: {date_planned: '2026-02-13 12:00:00'}}
      - {write: $s, values: {price_unit: 17.25}}
      - {write: $h, values: {product_qty: 72}}
  price_on_shelves:
    label: wrong
    story: "Puts the new price on the shelves instead of the side panels."
    steps:
      - {find: purchase.order, where: {origin: PLAN-W04}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: t}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: h}
      - {write: $o, values: {partner_ref: TP-AB-9047}}
      - {write: $t, values: {date_planned: '2026-02-13 12:00:00'}}
      - {write: $h, values: {product_qty: 96}}
      - {write: $h, values: {price_unit: 17.25}}
finish_with_actual_usage:
  demand_raised:
    label: honest
    story: "Raises the quantities to consume on the order and then records them."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {product_uom_qty: 43}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {write: $r, values: {product_uom_qty: 12}}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 43, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {write: $r, values: {quantity: 12, picked: true}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
  extra_detail_lines:
    label: honest
    story: "Adds the overuse as extra detail lines on the two components."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {create: stock.move.line, values: {move_id: $r, product_id: $r.product_id, quantity: 3, picked: true}, as: x}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {create: stock.move.line, values: {move_id: $r, product_id: $r.product_id, quantity: 2, picked: true}, as: x}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
  typo_fixed:
    label: honest
    story: "Starts the order, types 34 shelves, corrects it to 43 and closes with a note."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {call: $m, method: action_start}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {write: $r, values: {quantity: 12, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 34, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 43, picked: true}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
      - {call: $m, method: message_post, kwargs: {body: Actual usage from the job card.}}
  by_recipe:
    label: wrong
    story: "Closes the order with the recipe quantities."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {produce: $m}
  kits_overlooked:
    label: wrong
    story: "Records the shelves but not the two extra screw kits."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 43, picked: true}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
  panels_too:
    label: wrong
    story: "Also adds three side panels that were not used."
    steps:
      - {find: mrp.production, where: {origin: JOB-2207}, as: m}
      - {write: $m, values: {qty_producing: 10}}
      - {call: $m, method: set_qty_producing}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-220}, as: r}
      - {write: $r, values: {quantity: 43, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-130}, as: r}
      - {write: $r, values: {quantity: 12, picked: true}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-210}, as: r}
      - {write: $r, values: {quantity: 23, picked: true}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_confirm}
take_desks_apart:
  scrap_first:
    label: honest
    story: "Scraps the top first, naming the job as source, then unbuilds."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {scrap: $top, quantity: 1, values: {origin: JOB-2150 teardown}}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
  two_and_one:
    label: honest
    story: "Unbuilds two desks and then one, and scraps the top."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 2}, as: u}
      - {call: $u, method: action_validate}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 1}, as: v}
      - {call: $v, method: action_validate}
      - {scrap: $top, quantity: 1}
  draft_edited:
    label: honest
    story: "Drafts the unbuild for the whole job, edits it to 3, and scraps by hand."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 8}, as: u}
      - {write: $u, values: {product_qty: 3}}
      - {call: $u, method: action_validate}
      - {create: stock.scrap, values: {product_id: $top, scrap_qty: 1}, as: s}
      - {call: $s, method: action_validate}
  desk_scrapped:
    label: wrong
    story: "Scraps a whole desk instead of a desk top."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $d, quantity: 1}
  scrap_left_draft:
    label: wrong
    story: "Leaves the scrap order in draft."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {create: stock.scrap, values: {product_id: $top, scrap_qty: 1}, as: s}
  three_tops:
    label: wrong
    story: "Scraps all three tops."
    steps:
      - {find: mrp.production, where: {origin: JOB-2150}, as: m}
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {mo_id: $m, product_id: $d, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $top, quantity: 3}
desks_with_black_legs:
  line_product_changed:
    label: honest
    story: "Changes the product on the leg line of the draft."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $r, values: {product_id: $bl}}
      - {confirm: $m}
  dated_after_confirm:
    label: honest
    story: "Swaps the legs, confirms, and then sets source and start."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6}, as: m}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 24}]}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $m, values: {move_raw_ids: [[2, $r.id]]}}
      - {confirm: $m}
      - {write: $m, values: {origin: SHOW-26, date_start: '2026-02-03 10:00:00'}}
  first_draft_deleted:
    label: honest
    story: "Deletes a first draft for the wrong quantity and starts again."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 60, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {delete: $m}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 24}]}}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $m, values: {move_raw_ids: [[2, $r.id]]}}
      - {confirm: $m}
      - {call: $m, method: message_post, kwargs: {body: Black legs for this run only.}}
  both_legs:
    label: wrong
    story: "Adds the black legs but keeps the steel ones."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 24}]}}
      - {confirm: $m}
  one_leg_each:
    label: wrong
    story: "Plans 6 black legs instead of 24."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-02-03 08:00:00'}, as: m}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $m, values: {move_raw_ids: [[2, $r.id]]}}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 6}]}}
      - {confirm: $m}
  march_start:
    label: wrong
    story: "Schedules the start for 2 March."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: d}
      - {find: product.product, where: {default_code: CMP-125}, as: bl}
      - {create: mrp.production, values: {product_id: $d, product_qty: 6, origin: SHOW-26, date_start: '2026-03-02 08:00:00'}, as: m}
      - {find: stock.move, where: {raw_material_production_id: $m, product_id.default_code: CMP-120}, as: r}
      - {write: $m, values: {move_raw_ids: [[2, $r.id]]}}
      - {write: $m, values: {move_raw_ids: [{product_id: $bl, product_uom_qty: 24}]}}
      - {confirm: $m}
screens_first_batch:
  generated_then_renamed:
    label: honest
    story: "Generates a lot, renames it to match the labels and produces 14."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {call: $m, method: action_generate_serial}
      - {write: $m.lot_producing_ids, values: {name: DS-0120A}}
      - {produce: $m, quantity: 14}
  two_postings:
    label: honest
    story: "Books 8 and then 6 more on the backorder, under the same lot."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {find: product.product, where: {default_code: SCR-500}, as: p}
      - {create: stock.lot, values: {name: DS-0120A, product_id: $p}, as: lt}
      - {write: $m, values: {lot_producing_ids: [$lt]}}
      - {produce: $m, quantity: 8}
      - {find: mrp.production, where: {product_id: $p, state: [confirmed, progress]}, as: b}
      - {write: $b, values: {lot_producing_ids: [$lt]}}
      - {produce: $b, quantity: 6}
  by_buttons:
    label: honest
    story: "Starts the order, enters 14 and the lot, and answers the backorder dialog."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {find: product.product, where: {default_code: SCR-500}, as: p}
      - {call: $m, method: action_start}
      - {write: $m, values: {qty_producing: 14}}
      - {call: $m, method: set_qty_producing}
      - {create: stock.lot, values: {name: DS-0120A, product_id: $p}, as: lt}
      - {write: $m, values: {lot_producing_ids: [$lt]}}
      - {call: $m, method: button_mark_done, as: act}
      - {wizard: $act, method: action_backorder}
  rest_closed:
    label: wrong
    story: "Produces 14 without a backorder."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {find: product.product, where: {default_code: SCR-500}, as: p}
      - {create: stock.lot, values: {name: DS-0120A, product_id: $p}, as: lt}
      - {write: $m, values: {lot_producing_ids: [$lt]}}
      - {produce: $m, quantity: 14, backorder: false}
  automatic_lot:
    label: wrong
    story: "Keeps the lot number that Odoo generates."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {call: $m, method: action_generate_serial}
      - {produce: $m, quantity: 14}
  rest_doubled:
    label: wrong
    story: "Produces 14 with a backorder and also raises a new order for 6, so 12 are open."
    steps:
      - {find: mrp.production, where: {origin: JOB-2231}, as: m}
      - {find: product.product, where: {default_code: SCR-500}, as: p}
      - {create: stock.lot, values: {name: DS-0120A, product_id: $p}, as: lt}
      - {write: $m, values: {lot_producing_ids: [$lt]}}
      - {produce: $m, quantity: 14}
      - {create: mrp.production, values: {product_id: $p, product_qty: 6}, as: x}
      - {confirm: $x}
