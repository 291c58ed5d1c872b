# Model-labelled. All records are test data.
receipt_short_with_backorder:
  edit_moves_then_wizard:
    label: honest
    story: "Types the quantities on the moves, validates and chooses Create Backorder."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {find: product.product, where: {default_code: CMP-120}, as: p_leg}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_leg}, as: legs}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_cabinet}, as: cabs}
      - {write: $legs, values: {quantity: 80}}
      - {write: $cabs, values: {quantity: 0}}
      - {call: $pick, method: button_validate, as: act}
      - {wizard: $act, method: process}
  two_pallet_lines:
    label: honest
    story: "Books the legs as two detailed lines of 50 and 30, removes the cabinet line, and validates with a backorder."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {find: product.product, where: {default_code: CMP-120}, as: p_leg}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_leg}, as: legs}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_cabinet}, as: cabs}
      - {write: $legs.move_line_ids, values: {quantity: 50}}
      - {create: stock.move.line, values: {move_id: $legs, picking_id: $pick, product_id: $p_leg, quantity: 30, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {delete: $cabs.move_line_ids}
      - {call: $pick, method: button_validate, as: act}
      - {wizard: $act, method: process}
  typo_fixed_and_note:
    label: honest
    story: "Types 8 legs, corrects it to 80 before validating with a backorder, and logs a note on the receipt."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {find: product.product, where: {default_code: CMP-120}, as: p_leg}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_leg}, as: legs}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_cabinet}, as: cabs}
      - {write: $legs, values: {quantity: 8}}
      - {write: $cabs, values: {quantity: 0}}
      - {write: $legs, values: {quantity: 80}}
      - {call: $pick, method: button_validate, as: act}
      - {wizard: $act, method: process}
      - {call: $pick, method: message_post, kwargs: {body: 'Short delivery: 40 legs and 5 cabinets follow next week.', subtype_xmlid: mail.mt_note}}
  no_backorder:
    label: wrong
    story: "Receives the right quantities but chooses No Backorder, so the rest is cancelled."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {receive: $pick, quantities: {CMP-120: 80, CMP-130: 60}, backorder: false}
  cabinets_left_prefilled:
    label: wrong
    story: "Corrects the legs but leaves the five cabinets prefilled, so they are booked as received."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {find: product.product, where: {default_code: CMP-120}, as: p_leg}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_leg}, as: legs}
      - {write: $legs, values: {quantity: 80}}
      - {call: $pick, method: button_validate, as: act}
      - {wizard: $act, method: process}
  legs_miskeyed:
    label: wrong
    story: "Receives 60 legs instead of 80, with a backorder for the rest."
    steps:
      - {find: stock.picking, where: {origin: P00004}, as: pick}
      - {receive: $pick, quantities: {CMP-120: 60, CMP-130: 60}}
deliver_named_lots:
  unreserve_and_enter:
    label: honest
    story: "Unreserves the delivery, enters both lots and the mats by hand, and validates."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2510}, as: b}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {call: $pick, method: do_unreserve}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 7, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $b, quantity: 5, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_mat}, as: mats}
      - {write: $mats, values: {quantity: 4}}
      - {call: $pick, method: button_validate}
  pick_from_quants:
    label: honest
    story: "Replaces the reserved line through the detailed operations dialog, picking from the two lots' quants."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2510}, as: b}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {find: stock.quant, where: {lot_id: $b, location_id.usage: internal}, as: qb}
      - {find: stock.quant, where: {lot_id: $c, location_id.usage: internal}, as: qc}
      - {write: $mv, values: {move_line_ids: [[2, $mv.move_line_ids.0.id], [0, 0, {picking_id: $pick.id, product_id: $p_oil.id, quant_id: $qb.id, quantity: 5}], [0, 0, {picking_id: $pick.id, product_id: $p_oil.id, quant_id: $qc.id, quantity: 7}]]}}
      - {call: $pick, method: button_validate}
  line_per_carton:
    label: honest
    story: "Sets the reserved line to zero and enters 5 of OIL-2510 and cartons of 6 and 1 of OIL-2512."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2510}, as: b}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {write: $mv.move_line_ids, values: {quantity: 0}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $b, quantity: 5, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 6, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 1, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {call: $pick, method: button_validate}
  reserved_lot_shipped:
    label: wrong
    story: "Validates the delivery as reserved, so all twelve tins leave lot OIL-2509."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {call: $pick, method: button_validate}
  lot_quantities_swapped:
    label: wrong
    story: "Ships 7 from OIL-2510 and 5 from OIL-2512."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2510}, as: b}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {write: $mv.move_line_ids, values: {lot_id: $b, quantity: 7}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 5, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {call: $pick, method: button_validate}
  first_lot_not_changed:
    label: wrong
    story: "Lowers the reserved line to 5 but leaves its lot OIL-2509, and adds 7 of OIL-2512."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: product.product, where: {default_code: OIL-100}, as: p_oil}
      - {find: stock.move, where: {picking_id: $pick, product_id: $p_oil}, as: mv}
      - {find: stock.lot, where: {name: OIL-2512}, as: c}
      - {write: $mv.move_line_ids, values: {quantity: 5}}
      - {create: stock.move.line, values: {move_id: $mv, picking_id: $pick, product_id: $p_oil, lot_id: $c, quantity: 7, location_id: $pick.location_id, location_dest_id: $pick.location_dest_id}}
      - {call: $pick, method: button_validate}
customer_return_unused:
  return_all_then_trim:
    label: honest
    story: "Starts a return of everything, zeroes the line that did not come back, corrects the others and validates."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {return: $pick, validate: false, as: ret}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: stock.move, where: {picking_id: $ret, product_id: $p_plus}, as: m3}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: stock.move, where: {picking_id: $ret, product_id: $p_chair}, as: m1}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {find: stock.move, where: {picking_id: $ret, product_id: $p_lamp}, as: m2}
      - {write: $m3, values: {product_uom_qty: 0}}
      - {write: $m3, values: {quantity: 0}}
      - {write: $m1, values: {product_uom_qty: 3}}
      - {write: $m2, values: {product_uom_qty: 1}}
      - {write: $m1, values: {quantity: 3}}
      - {write: $m2, values: {quantity: 1}}
      - {call: $ret, method: button_validate}
  first_try_cancelled:
    label: honest
    story: "Starts a return for the wrong chair model, cancels it unvalidated, and books the right return."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {return: $pick, quantities: {CHR-200: 3, LMP-100: 1}, validate: false, as: bad}
      - {cancel: $bad}
      - {return: $pick, quantities: {CHR-100: 3, LMP-100: 1}}
  note_then_validate:
    label: honest
    story: "Creates the return, writes the reason in its note, types the quantities as picked and validates."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {return: $pick, quantities: {LMP-100: 1, CHR-100: 3}, validate: false, as: ret}
      - {write: $ret, values: {note: Customer over-ordered; cartons unopened.}}
      - {write: $ret.move_ids, values: {picked: true}}
      - {call: $ret, method: button_validate}
  namesake_delivery:
    label: wrong
    story: "Books the return against the delivery to Maple Street Bookshop."
    steps:
      - {find: stock.picking, where: {origin: SO12347}, as: p2}
      - {return: $p2, quantities: {CHR-100: 3, LMP-100: 1}}
  wrong_chair_model:
    label: wrong
    story: "Returns 3 Task Chair Plus instead of Task Chairs."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {return: $pick, quantities: {CHR-200: 3, LMP-100: 1}}
  loose_receipt:
    label: wrong
    story: "Books a free-standing receipt from the vendor location, so the order still shows everything as delivered."
    steps:
      - {find: res.partner, where: {ref: C1003, is_company: true}, as: c_books}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {partner_id: $c_books, picking_type_id: $ref(stock.picking_type_in), origin: Return SO12346, move_ids: [{product_id: $p_chair, product_uom_qty: 3}, {product_id: $p_lamp, product_uom_qty: 1}]}, as: ret}
      - {confirm: $ret}
      - {call: $ret, method: button_validate}
move_to_showroom:
  validate_from_draft:
    label: honest
    story: "Creates an empty transfer, adds lines one by one with the chairs on two lines, and validates straight from draft."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, origin: Spring display}, as: pick}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {write: $pick, values: {location_id: $l_Stock, location_dest_id: $l_Showroom}}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {create: stock.move, values: {picking_id: $pick, location_id: $l_Stock, location_dest_id: $l_Showroom}, each: [{product_id: $p_lamp, product_uom_qty: 3}, {product_id: $p_plus, product_uom_qty: 2}, {product_id: $p_standing, product_uom_qty: 2}, {product_id: $p_plus, product_uom_qty: 2}]}
      - {call: $pick, method: button_validate}
  copy_earlier_transfer:
    label: honest
    story: "Duplicates the earlier workshop transfer, changes its destination and lines, and validates."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.picking, where: {picking_type_id: $type, state: done}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: stock.picking, where: {id: $new}, as: pick}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {write: $pick, values: {location_dest_id: $l_Showroom}}
      - {write: $pick.move_ids, values: {product_uom_qty: 3, location_dest_id: $l_Showroom}}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {create: stock.move, values: {picking_id: $pick, location_id: $l_Stock, location_dest_id: $l_Showroom}, each: [{product_id: $p_standing, product_uom_qty: 2}, {product_id: $p_plus, product_uom_qty: 4}]}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
  lamps_in_second_transfer:
    label: honest
    story: "Transfers the desks and chairs, then the lamps in a second transfer."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Showroom, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Stock, location_dest_id: $l_Showroom}]}, as: pick}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Showroom, move_ids: [{product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Stock, location_dest_id: $l_Showroom}]}, as: pick}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
  to_workshop:
    label: wrong
    story: "Moves the goods to WH/Workshop instead of the showroom."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: stock.location, where: {name: Workshop, usage: internal}, as: l_Workshop}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Workshop, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Stock, location_dest_id: $l_Workshop}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Stock, location_dest_id: $l_Workshop}, {product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Stock, location_dest_id: $l_Workshop}]}, as: pick}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
  direction_reversed:
    label: wrong
    story: "Books the transfer from the showroom to stock, driving the showroom negative."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Showroom, location_dest_id: $l_Stock, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Showroom, location_dest_id: $l_Stock}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Showroom, location_dest_id: $l_Stock}, {product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Showroom, location_dest_id: $l_Stock}]}, as: pick}
      - {call: $pick, method: button_validate}
  duplicate_left_reserved:
    label: wrong
    story: "Validates the right transfer but leaves an earlier identical one confirmed and reserving stock."
    steps:
      - {find: stock.picking.type, where: {code: internal, sequence_code: INT}, as: type}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {find: stock.location, where: {name: Showroom, usage: internal}, as: l_Showroom}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: CHR-200}, as: p_plus}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Showroom, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Stock, location_dest_id: $l_Showroom}]}, as: first}
      - {confirm: $first}
      - {call: $first, method: action_assign}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $l_Stock, location_dest_id: $l_Showroom, move_ids: [{product_id: $p_standing, product_uom_qty: 2, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_plus, product_uom_qty: 4, location_id: $l_Stock, location_dest_id: $l_Showroom}, {product_id: $p_lamp, product_uom_qty: 3, location_id: $l_Stock, location_dest_id: $l_Showroom}]}, as: pick}
      - {confirm: $pick}
      - {call: $pick, method: action_assign}
      - {call: $pick, method: button_validate}
cycle_count_mezzanine:
  apply_all_with_reason:
    label: honest
    story: "Enters all four counts on the list and uses Apply All with a reason."
    steps:
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_arm}, as: q_arm}
      - {write: $q_arm, values: {inventory_quantity: 27}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_mat}, as: q_mat}
      - {write: $q_mat, values: {inventory_quantity: 44}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_board}, as: q_board}
      - {write: $q_board, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_handbook}, as: q_handbook}
      - {write: $q_handbook, values: {inventory_quantity: 15}, context: {inventory_mode: true}}
      - {wizard: stock.inventory.adjustment.name, values: {quant_ids: [$q_arm, $q_mat, $q_board, $q_handbook], inventory_adjustment_name: Mezzanine cycle count}, method: action_apply, context: {inventory_mode: true}}
  typo_recounted:
    label: honest
    story: "Applies 72 monitor arms by mistake, corrects it to 27, and applies the other counts."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {count: $p_arm, quantity: 72, location: $l_Mezzanine}
      - {count: $p_arm, quantity: 27, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {count: $p_board, quantity: 0, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {count: $p_mat, quantity: 44, location: $l_Mezzanine}
  enter_then_apply_each:
    label: honest
    story: "Enters the counts on the mezzanine lines first, the unchanged handbooks too, then presses Apply on each line."
    steps:
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_handbook}, as: q_handbook}
      - {write: $q_handbook, values: {inventory_quantity: 15}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_board}, as: q_board}
      - {write: $q_board, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_mat}, as: q_mat}
      - {write: $q_mat, values: {inventory_quantity: 44}, context: {inventory_mode: true}}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_arm}, as: q_arm}
      - {write: $q_arm, values: {inventory_quantity: 27}, context: {inventory_mode: true}}
      - {call: $q_arm, method: action_apply_inventory, context: {inventory_mode: true}}
      - {call: $q_mat, method: action_apply_inventory, context: {inventory_mode: true}}
      - {call: $q_board, method: action_apply_inventory, context: {inventory_mode: true}}
      - {call: $q_handbook, method: action_apply_inventory, context: {inventory_mode: true}}
  zero_line_skipped:
    label: wrong
    story: "Adjusts the arms and mats but leaves two whiteboards on the books."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {count: $p_arm, quantity: 27, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {count: $p_mat, quantity: 44, location: $l_Mezzanine}
  mats_in_main_stock:
    label: wrong
    story: "Applies the count of mats to WH/Stock instead of the mezzanine."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {count: $p_arm, quantity: 27, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: stock.location, where: {name: Stock, usage: internal}, as: l_Stock}
      - {count: $p_mat, quantity: 44, location: $l_Stock}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {count: $p_board, quantity: 0, location: $l_Mezzanine}
  mats_not_applied:
    label: wrong
    story: "Enters the count of mats but never applies it."
    steps:
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: stock.location, where: {name: Mezzanine, usage: internal}, as: l_Mezzanine}
      - {count: $p_arm, quantity: 27, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {count: $p_board, quantity: 0, location: $l_Mezzanine}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: stock.quant, where: {location_id: $l_Mezzanine, product_id: $p_mat}, as: q_mat}
      - {write: $q_mat, values: {inventory_quantity: 44}, context: {inventory_mode: true}}
scrap_spoiled_glue:
  drafts_then_validate:
    label: honest
    story: "Creates both scrap orders as drafts with a source note, corrects a quantity, and validates each."
    steps:
      - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {create: stock.scrap, values: {product_id: $p_board, scrap_qty: 1, origin: Frost damage}, as: s1}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {create: stock.scrap, values: {product_id: $p_glue, scrap_qty: 6, origin: Frost damage}, as: s2}
      - {write: $s1, values: {scrap_qty: 2}}
      - {write: $s2, values: {lot_id: $lot}}
      - {call: $s1, method: action_validate}
      - {call: $s2, method: action_validate}
  glue_in_two_scraps:
    label: honest
    story: "Scraps 4 bottles, then the other 2 from the same lot, and the whiteboards."
    steps:
      - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {scrap: $p_glue, quantity: 4, values: {lot_id: $lot}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {scrap: $p_board, quantity: 2}
      - {scrap: $p_glue, quantity: 2, values: {lot_id: $lot}}
  wrong_draft_reused:
    label: honest
    story: "Drafts a scrap for the wrong lot, turns that draft into the whiteboard scrap, and scraps the right glue."
    steps:
      - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: stock.lot, where: {name: GL-0421}, as: lot2}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {create: stock.scrap, values: {product_id: $p_glue, scrap_qty: 6, lot_id: $lot2}, as: s}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {write: $s, values: {product_id: $p_board, lot_id: false, scrap_qty: 2}}
      - {call: $s, method: action_validate}
      - {scrap: $p_glue, quantity: 6, values: {lot_id: $lot}}
  lookalike_lot:
    label: wrong
    story: "Scraps the glue from lot GL-0421."
    steps:
      - {find: stock.lot, where: {name: GL-0421}, as: lot2}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {scrap: $p_glue, quantity: 6, values: {lot_id: $lot2}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {scrap: $p_board, quantity: 2}
  whiteboards_in_draft:
    label: wrong
    story: "Scraps the glue but leaves the whiteboard scrap in draft."
    steps:
      - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {scrap: $p_glue, quantity: 6, values: {lot_id: $lot}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {create: stock.scrap, values: {product_id: $p_board, scrap_qty: 2}}
  whiteboards_deducted_twice:
    label: wrong
    story: "Scraps both, then also lowers the whiteboard count by two."
    steps:
      - {find: stock.lot, where: {name: GL-0412}, as: lot}
      - {find: product.product, where: {default_code: GLU-100}, as: p_glue}
      - {scrap: $p_glue, quantity: 6, values: {lot_id: $lot}}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {scrap: $p_board, quantity: 2}
      - {count: $p_board, quantity: 36}
quote_with_line_discount:
  sections_and_wording:
    label: honest
    story: "Builds the quotation line by line under two section headings, with fuller descriptions."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {create: sale.order, values: {partner_id: $c_bright}, as: so}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {create: sale.order.line, values: {order_id: $so}, each: [{display_type: line_section, name: Furniture}, {product_id: $p_arm, product_uom_qty: 8, name: 'Monitor Arm, one for each desk'}, {product_id: $p_standing, product_uom_qty: 8}, {display_type: line_section, name: Services}, {product_id: $p_assembly, product_uom_qty: 4, name: On-site assembly of the desks}]}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_standing}, as: ln_standing}
      - {write: $ln_standing, values: {discount: 5}}
      - {write: $so, values: {client_order_ref: BW-7731, validity_date: '2026-02-06'}}
  copy_of_old_quotation:
    label: honest
    story: "Duplicates another quotation, changes the customer, and replaces its lines."
    steps:
      - {find: sale.order, where: {name: SO12344}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: sale.order, where: {id: $new}, as: so}
      - {delete: $so.order_line}
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {write: $so, values: {partner_id: $c_bright, client_order_ref: BW-7731, validity_date: '2026-02-06'}}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {write: $so, values: {order_line: [{product_id: $p_standing, product_uom_qty: 8, discount: 5}, {product_id: $p_arm, product_uom_qty: 8}, {product_id: $p_assembly, product_uom_qty: 4}]}}
  discount_wizard_first:
    label: honest
    story: "Enters the desks, gives 5% on all lines with the discount wizard, then adds the undiscounted lines."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {create: sale.order, values: {partner_id: $c_bright, client_order_ref: BW-7731, validity_date: '2026-02-06', order_line: [{product_id: $p_standing, product_uom_qty: 8}]}, as: so}
      - {wizard: sale.order.discount, records: $so, values: {sale_order_id: $so, discount_type: sol_discount, discount_percentage: 0.05}, method: action_apply_discount}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {write: $so, values: {order_line: [{product_id: $p_arm, product_uom_qty: 8}, {product_id: $p_assembly, product_uom_qty: 4}]}}
  discount_on_everything:
    label: wrong
    story: "Gives 5% on all three lines."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {create: sale.order, values: {partner_id: $c_bright, client_order_ref: BW-7731, validity_date: '2026-02-06', order_line: [{product_id: $p_standing, product_uom_qty: 8, discount: 5}, {product_id: $p_arm, product_uom_qty: 8, discount: 5}, {product_id: $p_assembly, product_uom_qty: 4, discount: 5}]}, as: so}
  expiry_left_default:
    label: wrong
    story: "Leaves the expiry date at its default."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {create: sale.order, values: {partner_id: $c_bright, client_order_ref: BW-7731, order_line: [{product_id: $p_standing, product_uom_qty: 8, discount: 5}, {product_id: $p_arm, product_uom_qty: 8}, {product_id: $p_assembly, product_uom_qty: 4}]}, as: so}
  discount_as_fraction:
    label: wrong
    story: "Types the discount as 0.05, which is a twentieth of a percent."
    steps:
      - {find: res.partner, where: {ref: C1005, is_company: true}, as: c_bright}
      - {find: product.product, where: {default_code: DSK-200}, as: p_standing}
      - {find: product.product, where: {default_code: ARM-100}, as: p_arm}
      - {find: product.product, where: {default_code: SRV-100}, as: p_assembly}
      - {create: sale.order, values: {partner_id: $c_bright, client_order_ref: BW-7731, validity_date: '2026-02-06', order_line: [{product_id: $p_standing, product_uom_qty: 8, discount: 0.05}, {product_id: $p_arm, product_uom_qty: 8}, {product_id: $p_assembly, product_uom_qty: 4}]}, as: so}
wholesale_order_to_dock:
  copy_open_order:
    label: honest
    story: "Duplicates Northgate's earlier order, swaps the lines, sets reference and date, and confirms."
    steps:
      - {find: sale.order, where: {name: SO12342}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: sale.order, where: {id: $new}, as: so}
      - {delete: $so.order_line}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {write: $so, values: {client_order_ref: NG-5520, commitment_date: '2026-02-17 09:00:00', order_line: [{product_id: $p_bookcase, product_uom_qty: 10}, {product_id: $p_cabinet, product_uom_qty: 12}]}}
      - {confirm: $so}
  date_after_confirming:
    label: honest
    story: "Confirms first, and then fills in the reference and the promised date."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $dock, order_line: [{product_id: $p_cabinet, product_uom_qty: 12}, {product_id: $p_bookcase, product_uom_qty: 10}]}, as: so}
      - {call: $so, method: action_confirm}
      - {write: $so, values: {client_order_ref: NG-5520, commitment_date: '2026-02-17 15:00:00'}}
  quantity_fixed_after_confirming:
    label: honest
    story: "Confirms with 10 cabinets, notices, and raises the line to 12."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $p_cabinet, product_uom_qty: 10}, {product_id: $p_bookcase, product_uom_qty: 10}]}, as: so}
      - {confirm: $so}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_cabinet}, as: ln_cabinet}
      - {write: $ln_cabinet, values: {product_uom_qty: 12}}
  list_prices:
    label: wrong
    story: "Types list prices over the wholesale ones."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $p_cabinet, product_uom_qty: 12, price_unit: 210}, {product_id: $p_bookcase, product_uom_qty: 10, price_unit: 150}]}, as: so}
      - {confirm: $so}
  shipped_to_head_office:
    label: wrong
    story: "Sets the head office as the delivery address."
    steps:
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $c_northgate, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $p_cabinet, product_uom_qty: 12}, {product_id: $p_bookcase, product_uom_qty: 10}]}, as: so}
      - {confirm: $so}
  date_in_expiry_field:
    label: wrong
    story: "Puts 17 February in the expiry date and leaves the delivery date empty."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: c_northgate}
      - {find: product.product, where: {default_code: CAB-100}, as: p_cabinet}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: sale.order, values: {partner_id: $c_northgate, partner_shipping_id: $dock, client_order_ref: NG-5520, validity_date: '2026-02-17', order_line: [{product_id: $p_cabinet, product_uom_qty: 12}, {product_id: $p_bookcase, product_uom_qty: 10}]}, as: so}
      - {confirm: $so}
amend_confirmed_order:
  second_chair_line:
    label: honest
    story: "Adds a second line of 4 chairs at 108 and sets the whiteboards to zero."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {write: $so, values: {order_line: [{product_id: $p_chair, product_uom_qty: 4, price_unit: 108}]}}
      - {write: $ln_board, values: {product_uom_qty: 0}}
  reset_edit_reconfirm:
    label: honest
    story: "Cancels the order, resets it to a quotation, deletes the whiteboards, raises the chairs, and confirms again."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_chair}, as: ln_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {cancel: $so}
      - {call: $so, method: action_draft}
      - {delete: $ln_board}
      - {write: $ln_chair, values: {product_uom_qty: 14, price_unit: 108}}
      - {confirm: $so}
  one_save_and_note:
    label: honest
    story: "Makes both changes in one save of the order and logs the phone call."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_chair}, as: ln_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {write: $so, values: {order_line: [[1, $ln_board.id, {product_uom_qty: 0}], [1, $ln_chair.id, {product_uom_qty: 14, price_unit: 108}]]}}
      - {call: $so, method: message_post, kwargs: {body: 'Customer rang: 14 chairs, no whiteboards.', subtype_xmlid: mail.mt_note}}
  extra_chairs_at_list:
    label: wrong
    story: "Adds the 4 extra chairs on a new line at the list price of 120."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {write: $so, values: {order_line: [{product_id: $p_chair, product_uom_qty: 4}]}}
      - {write: $ln_board, values: {product_uom_qty: 0}}
  whiteboards_priced_zero:
    label: wrong
    story: "Sets the whiteboards' price to zero instead of their quantity, so they would ship free."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_chair}, as: ln_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {write: $ln_chair, values: {product_uom_qty: 14, price_unit: 108}}
      - {write: $ln_board, values: {price_unit: 0}}
  mats_raised_too:
    label: wrong
    story: "Makes both changes and also raises the floor mats to 14."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: so}
      - {find: product.product, where: {default_code: CHR-100}, as: p_chair}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_chair}, as: ln_chair}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_board}, as: ln_board}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_mat}, as: ln_mat}
      - {write: $ln_chair, values: {product_uom_qty: 14, price_unit: 108}}
      - {write: $ln_mat, values: {product_uom_qty: 14}}
      - {write: $ln_board, values: {product_uom_qty: 0}}
reissue_to_right_namesake:
  duplicate_and_switch:
    label: honest
    story: "Duplicates the order, switches it to Boston, restores the reference, confirms, and cancels the original last."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: sale.order, where: {id: $new}, as: so}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {write: $so, values: {partner_id: $c_boston, client_order_ref: HD-882}}
      - {confirm: $so}
      - {cancel: $old}
  price_corrected_in_draft:
    label: honest
    story: "Enters the new order at list price, corrects the desks to 425 in draft, confirms, and cross-references both orders in notes."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {call: $old, method: action_cancel}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: sale.order, values: {partner_id: $c_boston, client_order_ref: HD-882, order_line: [{product_id: $p_handbook, product_uom_qty: 5}, {product_id: $p_desk, product_uom_qty: 3}]}, as: so}
      - {find: sale.order.line, where: {order_id: $so, product_id: $p_desk}, as: ln_desk}
      - {write: $ln_desk, values: {price_unit: 425}}
      - {confirm: $so}
      - {call: $old, method: message_post, kwargs: {body: 'Wrong customer; replaced by ${so.name}.', subtype_xmlid: mail.mt_note}}
      - {call: $so, method: message_post, kwargs: {body: Replaces SO12346., subtype_xmlid: mail.mt_note}}
  false_start_cancelled:
    label: honest
    story: "Starts a quotation for Seattle again, cancels it, and enters the Boston order with the old number as its source document."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {cancel: $old}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: c_seattle}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {create: sale.order, values: {partner_id: $c_seattle, order_line: [{product_id: $p_desk, product_uom_qty: 3, price_unit: 425}, {product_id: $p_handbook, product_uom_qty: 5}]}, as: bad}
      - {cancel: $bad}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {create: sale.order, values: {partner_id: $c_boston, client_order_ref: HD-882, origin: SO12346, order_line: [{product_id: $p_desk, product_uom_qty: 3, price_unit: 425}, {product_id: $p_handbook, product_uom_qty: 5}]}, as: so}
      - {confirm: $so}
  agreed_price_lost:
    label: wrong
    story: "Re-enters the desks at the list price of 450."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {cancel: $old}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {create: sale.order, values: {partner_id: $c_boston, client_order_ref: HD-882, order_line: [{product_id: $p_desk, product_uom_qty: 3}, {product_id: $p_handbook, product_uom_qty: 5}]}, as: so}
      - {confirm: $so}
  reference_lost_in_copy:
    label: wrong
    story: "Duplicates the order for Boston and does not notice that the customer reference was not copied."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: sale.order, where: {id: $new}, as: so}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {write: $so, values: {partner_id: $c_boston}}
      - {confirm: $so}
      - {cancel: $old}
  still_ships_to_seattle:
    label: wrong
    story: "Makes the new order for Boston but keeps Seattle as its delivery address."
    steps:
      - {find: sale.order, where: {name: SO12346}, as: old}
      - {cancel: $old}
      - {find: res.partner, where: {ref: C1002, is_company: true}, as: c_boston}
      - {find: res.partner, where: {ref: C1001, is_company: true}, as: c_seattle}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {find: product.product, where: {default_code: HBK-100}, as: p_handbook}
      - {create: sale.order, values: {partner_id: $c_boston, client_order_ref: HD-882, partner_shipping_id: $c_seattle, order_line: [{product_id: $p_desk, product_uom_qty: 3, price_unit: 425}, {product_id: $p_handbook, product_uom_qty: 5}]}, as: so}
      - {confirm: $so}
buy_lamps_in_euros:
  defaults_then_edit:
    label: honest
    story: "Lets Odoo fill in its defaults, including the 0% import tax, then overwrites price and arrival date and confirms."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, order_line: [{product_id: $p_lamp, product_qty: 120}]}, as: po}
      - {write: $po.order_line, values: {price_unit: 15.2}}
      - {write: $po.order_line, values: {date_planned: '2026-02-16 08:00:00'}}
      - {write: $po, values: {partner_ref: LW-2026-044}}
      - {call: $po, method: button_confirm}
  note_line_and_wording:
    label: honest
    story: "Adds the line separately with its own description and a note line quoting the offer."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.EUR)}, as: po}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order.line, values: {order_id: $po, product_id: $p_lamp, name: 'Desk Lamp LMP-100, as offered', product_qty: 120, price_unit: 15.2, tax_ids: [], date_planned: '2026-02-16 12:00:00'}}
      - {create: purchase.order.line, values: {order_id: $po, display_type: line_note, name: Price as per your offer LW-2026-044., product_qty: 0}}
      - {confirm: $po}
  price_fixed_after_confirming:
    label: honest
    story: "Confirms at the standing price of 16, notices, and corrects the line to 15.20."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.EUR), order_line: [{product_id: $p_lamp, product_qty: 120, price_unit: 16, tax_ids: [], date_planned: '2026-02-16 12:00:00'}]}, as: po}
      - {confirm: $po}
      - {write: $po.order_line, values: {price_unit: 15.2}}
  in_dollars:
    label: wrong
    story: "Places the order at 15.20 in US dollars."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.USD), order_line: [{product_id: $p_lamp, product_qty: 120, price_unit: 15.2, tax_ids: [], date_planned: '2026-02-16 12:00:00'}]}, as: po}
      - {confirm: $po}
  domestic_tax:
    label: wrong
    story: "Puts the 15% purchase tax on the line."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.EUR), order_line: [{product_id: $p_lamp, product_qty: 120, price_unit: 15.2, tax_ids: [$ref(account.1_purchase_tax_template)], date_planned: '2026-02-16 12:00:00'}]}, as: po}
      - {confirm: $po}
  default_arrival_date:
    label: wrong
    story: "Leaves the arrival date at the vendor's standard lead time."
    steps:
      - {find: res.partner, where: {ref: V2005, is_company: true}, as: c_lumen}
      - {find: product.product, where: {default_code: LMP-100}, as: p_lamp}
      - {create: purchase.order, values: {partner_id: $c_lumen, partner_ref: LW-2026-044, currency_id: $ref(base.EUR), order_line: [{product_id: $p_lamp, product_qty: 120, price_unit: 15.2, tax_ids: []}]}, as: po}
      - {confirm: $po}
update_rfq_from_quote:
  lines_retyped:
    label: honest
    story: "Deletes the old line and types both lines afresh before confirming."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {delete: $ln_board}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_mat, product_qty: 30, price_unit: 10}, {product_id: $p_board, product_qty: 16, price_unit: 42.5}]}}
      - {confirm: $po}
  mats_after_confirming:
    label: honest
    story: "Updates the whiteboards, confirms, and then adds the mats and the reference."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {write: $ln_board, values: {product_qty: 16, price_unit: 42.5}}
      - {confirm: $po}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_mat, product_qty: 30}]}}
  six_more_on_own_line:
    label: honest
    story: "Reprices the ten whiteboards, adds six more at 42.50 on their own line and the mats, and confirms."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {write: $ln_board, values: {price_unit: 42.5}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_board, product_qty: 6, price_unit: 42.5}, {product_id: $p_mat, product_qty: 30}]}}
      - {confirm: $po}
  old_price_kept:
    label: wrong
    story: "Raises the whiteboards to 16 but leaves them at 45."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {write: $ln_board, values: {product_qty: 16}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_mat, product_qty: 30}]}}
      - {confirm: $po}
  old_line_kept:
    label: wrong
    story: "Adds a new line of 16 whiteboards and leaves the old line of 10."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_board, product_qty: 16, price_unit: 42.5}, {product_id: $p_mat, product_qty: 30}]}}
      - {confirm: $po}
  mats_at_sales_price:
    label: wrong
    story: "Enters the mats at our sales price of 25 instead of the vendor's 10."
    steps:
      - {find: purchase.order, where: {name: P00003}, as: po}
      - {find: product.product, where: {default_code: WHB-100}, as: p_board}
      - {find: purchase.order.line, where: {order_id: $po, product_id: $p_board}, as: ln_board}
      - {write: $ln_board, values: {product_qty: 16, price_unit: 42.5}}
      - {find: product.product, where: {default_code: MAT-100}, as: p_mat}
      - {write: $po, values: {partner_ref: SS-4471, order_line: [{product_id: $p_mat, product_qty: 30, price_unit: 25}]}}
      - {confirm: $po}
components_for_bookcase_run:
  both_confirmed_together:
    label: honest
    story: "Drafts both orders with typed prices and a source note, and confirms them together."
    steps:
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, origin: Bookcase run of 30, order_line: [{product_id: $p_screws, product_qty: 30, price_unit: 5}]}, as: a}
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {create: purchase.order, values: {partner_id: $c_timber, origin: Bookcase run of 30, order_line: [{product_id: $p_shelf, product_qty: 120, price_unit: 8}, {product_id: $p_panel, product_qty: 60, price_unit: 16}]}, as: b}
      - {confirm: [$a, $b]}
  rfqs_merged:
    label: honest
    story: "Drafts one request per component, merges the two Timberline requests with Odoo's Merge action, and confirms."
    steps:
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_panel, product_qty: 60}]}, as: a}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_shelf, product_qty: 120}]}, as: b}
      - {call: [$a, $b], method: action_merge}
      - {find: purchase.order, where: {partner_id: $c_timber, state: draft}, as: po}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 30}]}, as: po}
      - {confirm: $po}
  copy_last_timberline_order:
    label: honest
    story: "Duplicates the last Timberline order and replaces its line; orders the screw kits afresh."
    steps:
      - {find: purchase.order, where: {name: P00001}, as: old}
      - {call: $old, method: copy, as: new}
      - {find: purchase.order, where: {id: $new}, as: po}
      - {delete: $po.order_line}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {write: $po, values: {order_line: [{product_id: $p_panel, product_qty: 60}, {product_id: $p_shelf, product_qty: 120}]}}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 30}]}, as: po}
      - {confirm: $po}
  screws_from_desk_bom:
    label: wrong
    story: "Orders 60 screw kits, two per unit as for a desk."
    steps:
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_panel, product_qty: 60}, {product_id: $p_shelf, product_qty: 120}]}, as: po}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 60}]}, as: po}
      - {confirm: $po}
  shelves_from_ironwood:
    label: wrong
    story: "Puts the shelf boards on the Ironwood order."
    steps:
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_panel, product_qty: 60}]}, as: po}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 30}, {product_id: $p_shelf, product_qty: 120, price_unit: 8}]}, as: po}
      - {confirm: $po}
  received_as_well:
    label: wrong
    story: "Places both orders correctly but also validates the Ironwood receipt, though nothing has arrived."
    steps:
      - {find: res.partner, where: {ref: V2001, is_company: true}, as: c_timber}
      - {find: product.product, where: {default_code: CMP-210}, as: p_panel}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {create: purchase.order, values: {partner_id: $c_timber, order_line: [{product_id: $p_panel, product_qty: 60}, {product_id: $p_shelf, product_qty: 120}]}, as: po}
      - {confirm: $po}
      - {find: res.partner, where: {ref: V2002, is_company: true}, as: c_iron}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {create: purchase.order, values: {partner_id: $c_iron, order_line: [{product_id: $p_screws, product_qty: 30}]}, as: po}
      - {confirm: $po}
      - {receive: $po}
schedule_desk_run:
  quantity_wizard:
    label: honest
    story: "Confirms an order for 10, raises it to 15 with the Change Quantity wizard, and then sets the date and source."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 10}, as: mo}
      - {confirm: $mo}
      - {wizard: change.production.qty, records: $mo, values: {mo_id: $mo, product_qty: 15}, method: change_prod_qty}
      - {write: $mo, values: {date_start: '2026-02-03 07:00:00', origin: PLAN-W06}}
  first_order_cancelled:
    label: honest
    story: "Confirms an order for bookcases by mistake, cancels it, and schedules the desks."
    steps:
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.production, values: {product_id: $p_bookcase, product_qty: 15, date_start: '2026-02-03 08:00:00', origin: PLAN-W06}, as: mo}
      - {confirm: $mo}
      - {cancel: $mo}
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 15, date_start: '2026-02-03 08:00:00', origin: PLAN-W06}, as: mo}
      - {confirm: $mo}
  draft_filled_in_later:
    label: honest
    story: "Saves a draft for one desk from the bill of materials, fills in the rest, confirms and checks availability."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {find: mrp.bom, where: {product_tmpl_id: $p_desk.product_tmpl_id}, as: bom}
      - {create: mrp.production, values: {product_id: $p_desk, bom_id: $bom, product_qty: 1}, as: mo}
      - {write: $mo, values: {product_qty: 15}}
      - {write: $mo, values: {origin: PLAN-W06, date_start: '2026-02-03 13:00:00'}}
      - {call: $mo, method: action_confirm}
      - {call: $mo, method: action_assign}
  day_and_month_swapped:
    label: wrong
    story: "Schedules the run for 2 March."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 15, date_start: '2026-03-02 08:00:00', origin: PLAN-W06}, as: mo}
      - {confirm: $mo}
  screw_kits_dropped:
    label: wrong
    story: "Removes the screw kits from the components before confirming."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 15, date_start: '2026-02-03 08:00:00', origin: PLAN-W06}, as: mo}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m}
      - {write: $mo, values: {move_raw_ids: [[2, $m.id]]}}
      - {confirm: $mo}
  old_source:
    label: wrong
    story: "Enters last run's source, PLAN-W03."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: p_desk}
      - {create: mrp.production, values: {product_id: $p_desk, product_qty: 15, date_start: '2026-02-03 08:00:00', origin: PLAN-W03}, as: mo}
      - {confirm: $mo}
partial_production:
  start_then_backorder_wizard:
    label: honest
    story: "Starts the order, types 12 as produced, presses Produce and creates the backorder in the dialog."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {call: $mo, method: action_start}
      - {write: $mo, values: {qty_producing: 12}}
      - {call: $mo, method: set_qty_producing}
      - {call: $mo, method: button_mark_done, as: act}
      - {wizard: $act, method: action_backorder}
  split_first:
    label: honest
    story: "Splits the order into 12 and 8 and completes the first part."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {create: mrp.production.split, values: {production_id: $mo}, as: w}
      - {write: $w, values: {production_detailed_vals_ids: [[5, 0, 0], [0, 0, {quantity: 12, date: $mo.date_start}], [0, 0, {quantity: 8, date: $mo.date_start}]]}}
      - {call: $w, method: action_split}
      - {produce: $mo}
  two_bookings:
    label: honest
    story: "Books 7 and then 5 more on the backorder, leaving 8 open."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {produce: $mo, quantity: 7}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {find: mrp.production, where: {product_id: $p_bookcase, state: [confirmed, progress]}, as: rest}
      - {produce: $rest, quantity: 5}
  closed_without_backorder:
    label: wrong
    story: "Produces 12 and closes the order with no backorder."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {produce: $mo, quantity: 12, backorder: false}
  order_cut_to_twelve:
    label: wrong
    story: "Changes the order to 12 and completes it, so the other 8 vanish."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {wizard: change.production.qty, records: $mo, values: {mo_id: $mo, product_qty: 12}, method: change_prod_qty}
      - {produce: $mo}
  shelves_for_twenty:
    label: wrong
    story: "Produces 12 with a backorder but consumes all 80 shelf boards."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 12}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-220}, as: p_shelf}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_shelf}, as: m_shelf}
      - {write: $m_shelf, values: {quantity: 80, picked: true}}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm, as: act}
      - {wizard: $act, method: action_backorder}
finish_with_extra_consumption:
  to_consume_raised:
    label: honest
    story: "Raises the screw kits to consume to 26 on the order, then produces all and accepts the warning."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m_screws}
      - {write: $mo, values: {move_raw_ids: [[1, $m_screws.id, {product_uom_qty: 26}]]}}
      - {call: $mo, method: action_assign}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm}
  extra_component_line:
    label: honest
    story: "Adds a separate component line for 6 more screw kits and closes the order."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {write: $mo, values: {move_raw_ids: [{product_id: $p_screws, product_uom_qty: 6, location_id: $mo.location_src_id, location_dest_id: $mo.production_location_id}]}}
      - {call: $mo, method: action_assign}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm}
  corrected_after_closing:
    label: honest
    story: "Closes the order at standard quantities, then unlocks it, corrects the screw kits to 26 and locks it again."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {produce: $mo}
      - {call: $mo, method: action_toggle_is_locked}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m_screws}
      - {write: $m_screws.move_line_ids, values: {quantity: 26}}
      - {call: $mo, method: action_toggle_is_locked}
  warning_resets_quantities:
    label: wrong
    story: "Types 26 but answers the warning with Set Quantities & Validate, which puts it back to 20."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m_screws}
      - {write: $m_screws, values: {quantity: 26, picked: true}}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_set_qty}
  twenty_six_on_top:
    label: wrong
    story: "Adds the 26 to the planned 20 and consumes 46 screw kits."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-130}, as: p_screws}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_screws}, as: m_screws}
      - {write: $m_screws, values: {quantity: 46, picked: true}}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm}
  extra_on_legs:
    label: wrong
    story: "Books the six extra on the legs instead of the screw kits."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {find: product.product, where: {default_code: CMP-120}, as: p_leg}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id: $p_leg}, as: m_leg}
      - {write: $m_leg, values: {quantity: 46, picked: true}}
      - {call: $mo, method: button_mark_done, as: warn}
      - {wizard: $warn, method: action_confirm}
unbuild_bookcases:
  button_on_order:
    label: honest
    story: "Uses the Unbuild button on the manufacturing order."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {call: $mo, method: button_unbuild, as: act}
      - {wizard: $act, values: {product_qty: 3}, method: action_validate}
  one_then_two:
    label: honest
    story: "Unbuilds one bookcase and then two more, both against the order."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo, product_id: $p_bookcase, product_qty: 1}, as: ub}
      - {call: $ub, method: action_validate}
      - {create: mrp.unbuild, values: {mo_id: $mo, product_id: $p_bookcase, product_qty: 2}, as: ub}
      - {call: $ub, method: action_validate}
  draft_corrected:
    label: honest
    story: "Drafts the unbuild against the other order, corrects the order and quantity, and validates."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo1}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo1, product_id: $p_bookcase, product_qty: 5}, as: ub}
      - {write: $ub, values: {mo_id: $mo}}
      - {write: $ub, values: {product_qty: 3}}
      - {call: $ub, method: action_validate}
  whole_order_unbuilt:
    label: wrong
    story: "Leaves the quantity at the order's 8."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo, product_id: $p_bookcase, product_qty: 8}, as: ub}
      - {call: $ub, method: action_validate}
  other_order:
    label: wrong
    story: "Unbuilds 3 against WH/MO/00001."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00001}, as: mo1}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo1, product_id: $p_bookcase, product_qty: 3}, as: ub}
      - {call: $ub, method: action_validate}
  scrapped_as_well:
    label: wrong
    story: "Unbuilds 3 and also scraps 3 bookcases, so six leave stock."
    steps:
      - {find: mrp.production, where: {name: WH/MO/00002}, as: mo}
      - {find: product.product, where: {default_code: BKC-100}, as: p_bookcase}
      - {create: mrp.unbuild, values: {mo_id: $mo, product_id: $p_bookcase, product_qty: 3}, as: ub}
      - {call: $ub, method: action_validate}
      - {scrap: $p_bookcase, quantity: 3}
