# Model-labelled. All records are test data.
receive_glue_lots:
  lots_first:
    label: honest
    story: "Creates the two lots first, then picks them on the receipt lines and makes a backorder."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {create: stock.lot, values: {name: GL-2607, product_id: $glue}, as: b}
      - {create: stock.lot, values: {name: GL-2601, product_id: $glue}, as: a}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_id: $b.id, quantity: 12}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_id: $a.id, quantity: 18}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  line_per_carton:
    label: honest
    story: "Enters the first lot as two cartons of 9, and logs a note about the shortfall."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 9}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 9}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2607, quantity: 12}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
      - {call: $pick, method: message_post, kwargs: {body: 10 tins follow next week., subtype_xmlid: mail.mt_note}}
  kits_then_glue:
    label: honest
    story: "Validates the screw kits first and the glue on the backorder, leaving 10 tins on a further backorder."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {write: $move, values: {quantity: 0}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 18}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2607, quantity: 12}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  lots_swapped:
    label: wrong
    story: "Books 12 to GL-2601 and 18 to GL-2607."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 12}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2607, quantity: 18}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  lot_mistyped:
    label: wrong
    story: "Types the second lot as GL-2670."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 18}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2670, quantity: 12}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  no_backorder:
    label: wrong
    story: "Closes the receipt without a backorder, so the 10 tins are no longer expected."
    steps:
      - {find: product.product, where: {default_code: GLU-100}, as: glue}
      - {find: stock.move, where: {product_id: $glue, state: assigned}, as: move}
      - {find: stock.picking, where: {id: $move.picking_id.id}, as: pick}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2601, quantity: 18}], [0, 0, {product_id: $glue.id, picking_id: $pick.id, lot_name: GL-2607, quantity: 12}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process_cancel_backorder}
return_to_quarantine:
  return_all_trimmed:
    label: honest
    story: "Uses Return All, then trims the return to what came and closes it without a backorder."
    steps:
      - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {wizard: stock.return.picking, records: $out, values: {picking_id: $out}, method: action_create_returns_all, as: act}
      - {find: stock.picking, where: {id: $act.res_id}, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {find: stock.move, where: {picking_id: $ret, product_id.default_code: CHR-100}, as: m}
      - {write: $m, values: {quantity: 3}}
      - {find: stock.move, where: {picking_id: $ret, product_id.default_code: LMP-100}, as: m}
      - {write: $m, values: {quantity: 1}}
      - {find: stock.move, where: {picking_id: $ret, product_id.default_code: MAT-100}, as: m}
      - {write: $m, values: {quantity: 0}}
      - {call: $ret, method: button_validate, as: ask}
      - {wizard: $ask, method: process_cancel_backorder}
  two_returns:
    label: honest
    story: "Books one return for the chairs and one for the lamp, both to quarantine."
    steps:
      - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {return: $out, quantities: {CHR-100: 3}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
      - {return: $out, quantities: {LMP-100: 1}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
  cancel_and_redo:
    label: honest
    story: "Starts a return with the wrong quantities, cancels it and books the right one."
    steps:
      - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {return: $out, quantities: {CHR-100: 1, LMP-100: 3}, validate: false, as: ret}
      - {cancel: $ret}
      - {return: $out, quantities: {CHR-100: 3, LMP-100: 1}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
  into_stock:
    label: wrong
    story: "Leaves the default destination, so the goods go into sellable stock."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {return: $out, quantities: {CHR-100: 3, LMP-100: 1}, validate: false, as: ret}
      - {call: $ret, method: button_validate}
  other_order:
    label: wrong
    story: "Books the return against the customer's other order."
    steps:
      - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12347}, as: other}
      - {return: $other, quantities: {CHR-100: 3, LMP-100: 1}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
  lamp_missed:
    label: wrong
    story: "Returns the chairs but not the lamp."
    steps:
      - {find: stock.location, where: {complete_name: WH/Quarantine}, as: hold}
      - {find: stock.picking, where: {origin: SO12346}, as: out}
      - {return: $out, quantities: {CHR-100: 3}, validate: false, as: ret}
      - {write: $ret, values: {location_dest_id: $hold}}
      - {write: $ret.move_ids, values: {location_dest_id: $hold}}
      - {write: $ret.move_line_ids, values: {location_dest_id: $hold}}
      - {call: $ret, method: button_validate}
showroom_changeover:
  one_per_product:
    label: honest
    story: "Makes one transfer per product, the oak desks first."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $room, location_dest_id: $main, move_ids: [{product_id: $oak, product_uom_qty: 3, location_id: $room, location_dest_id: $main}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, product_uom_qty: 2, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $plus, product_uom_qty: 4, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
  immediate:
    label: honest
    story: "Types the moved quantities on draft transfers and validates them straight away, with a source text."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, quantity: 2, location_id: $main, location_dest_id: $room}, {product_id: $plus, quantity: 4, location_id: $main, location_dest_id: $room}]}, as: t}
      - {write: $t, values: {origin: Showroom changeover}}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $room, location_dest_id: $main, move_ids: [{product_id: $oak, quantity: 3, location_id: $room, location_dest_id: $main}]}, as: t}
      - {write: $t, values: {origin: Showroom changeover}}
      - {call: $t, method: button_validate}
  overshoot_put_right:
    label: honest
    story: "Moves 5 chairs by mistake, notices, and takes one back along with the oak desks."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, product_uom_qty: 2, location_id: $main, location_dest_id: $room}, {product_id: $plus, product_uom_qty: 5, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $room, location_dest_id: $main, move_ids: [{product_id: $oak, product_uom_qty: 3, location_id: $room, location_dest_id: $main}, {product_id: $plus, product_uom_qty: 1, location_id: $room, location_dest_id: $main}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
  same_direction:
    label: wrong
    story: "Moves three oak desks into the showroom instead of out of it."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, product_uom_qty: 2, location_id: $main, location_dest_id: $room}, {product_id: $plus, product_uom_qty: 4, location_id: $main, location_dest_id: $room}, {product_id: $oak, product_uom_qty: 3, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
  way_back_open:
    label: wrong
    story: "Leaves the transfer of the oak desks ready but not validated."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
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
  bookcases_too:
    label: wrong
    story: "Also moves the two bookcases out of the showroom."
    steps:
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Showroom}, as: room}
      - {find: product.product, where: {default_code: DSK-200}, as: sd}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: stock.picking.type, where: {sequence_code: INT}, as: type}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $main, location_dest_id: $room, move_ids: [{product_id: $sd, product_uom_qty: 2, location_id: $main, location_dest_id: $room}, {product_id: $plus, product_uom_qty: 4, location_id: $main, location_dest_id: $room}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
      - {create: stock.picking, values: {picking_type_id: $type, location_id: $room, location_dest_id: $main, move_ids: [{product_id: $oak, product_uom_qty: 3, location_id: $room, location_dest_id: $main}, {product_id: $bk, product_uom_qty: 2, location_id: $room, location_dest_id: $main}]}, as: t}
      - {call: $t, method: action_confirm}
      - {call: $t, method: action_assign}
      - {call: $t, method: button_validate}
van_count:
  apply_all:
    label: honest
    story: "Enters every line, the unchanged legs too, and applies them together under a reason."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {find: stock.quant, where: {product_id: $kit, location_id: $bin}, as: a}
      - {write: $a, values: {inventory_quantity: 41}, context: {inventory_mode: true}}
      - {find: stock.quant, where: {product_id: $leg, location_id: $bin}, as: b}
      - {write: $b, values: {inventory_quantity: 16}, context: {inventory_mode: true}}
      - {find: stock.quant, where: {product_id: $arm, location_id: $bin}, as: c}
      - {write: $c, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {create: stock.quant, values: {product_id: $rug, location_id: $bin, inventory_quantity: 2}, as: d, context: {inventory_mode: true}}
      - {wizard: stock.inventory.adjustment.name, values: {quant_ids: [$a, $b, $c, $d], inventory_adjustment_name: Van 1 count}, method: action_apply, context: {inventory_mode: true}}
  recount:
    label: honest
    story: "Applies 36 screw kits, remembers the loose ones and corrects it to 41."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {count: $rug, quantity: 2, location: $bin}
      - {count: $kit, quantity: 36, location: $bin}
      - {count: $arm, quantity: 0, location: $bin}
      - {count: $kit, quantity: 41, location: $bin}
  line_by_line:
    label: honest
    story: "Edits and applies each line on its own, the arms first."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: CMP-120}, as: leg}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {find: stock.quant, where: {product_id: $arm, location_id: $bin}, as: c}
      - {write: $c, values: {inventory_quantity: 0}, context: {inventory_mode: true}}
      - {call: $c, method: action_apply_inventory, context: {inventory_mode: true}}
      - {find: stock.quant, where: {product_id: $kit, location_id: $bin}, as: a}
      - {write: $a, values: {inventory_quantity: 41}, context: {inventory_mode: true}}
      - {call: $a, method: action_apply_inventory, context: {inventory_mode: true}}
      - {create: stock.quant, context: {inventory_mode: true}, each: [{product_id: $rug, location_id: $bin, inventory_quantity: 2}], as: opening}
      - {call: $opening, method: action_apply_inventory, context: {inventory_mode: true}}
      - {count: $leg, quantity: 16, location: $bin}
  arms_left:
    label: wrong
    story: "Does not zero the monitor arms that are not in the van."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {count: $kit, quantity: 41, location: $bin}
      - {count: $rug, quantity: 2, location: $bin}
  mats_in_main:
    label: wrong
    story: "Books the count of 2 mats on WH/Stock, wiping out 118 there."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {count: $kit, quantity: 41, location: $bin}
      - {count: $arm, quantity: 0, location: $bin}
      - {count: $rug, quantity: 2, location: $main}
  mats_unapplied:
    label: wrong
    story: "Enters the mats but never applies that line."
    steps:
      - {find: stock.location, where: {complete_name: WH/Van 1}, as: bin}
      - {find: product.product, where: {default_code: CMP-130}, as: kit}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {find: product.product, where: {default_code: MAT-100}, as: rug}
      - {count: $kit, quantity: 41, location: $bin}
      - {count: $arm, quantity: 0, location: $bin}
      - {create: stock.quant, values: {product_id: $rug, location_id: $bin, inventory_quantity: 2}, as: d, context: {inventory_mode: true}}
scrap_recalled_lot:
  with_source:
    label: honest
    story: "Scraps the paint shop first and notes the recall as the source document."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Paint Shop}, as: shop}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 5, lot_id: $bad, location_id: $shop, origin: Recall OIL-2511}, as: s}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 14, lot_id: $bad, location_id: $main, origin: Recall OIL-2511}, as: s}
      - {call: $s, method: action_validate}
  in_three:
    label: honest
    story: "Scraps the main stock as a case of 12 and 2 loose cans, then the paint shop."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Paint Shop}, as: shop}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 12, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 2, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 5, lot_id: $bad, location_id: $shop}, as: s}
      - {call: $s, method: action_validate}
  draft_corrected:
    label: honest
    story: "Drafts a scrap on the wrong lot and quantity, and corrects it before validating."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Paint Shop}, as: shop}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {find: stock.lot, where: {name: OIL-2512}, as: good}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 19, lot_id: $good, location_id: $main}, as: s}
      - {write: $s, values: {lot_id: $bad, scrap_qty: 14}}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 5, lot_id: $bad, location_id: $shop}, as: s}
      - {call: $s, method: action_validate}
  shop_missed:
    label: wrong
    story: "Scraps only the cans in WH/Stock."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 14, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate}
  good_lot_in_shop:
    label: wrong
    story: "In the paint shop, scraps 5 cans of the good lot instead."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.location, where: {complete_name: WH/Paint Shop}, as: shop}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {find: stock.lot, where: {name: OIL-2512}, as: good}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 14, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 5, lot_id: $good, location_id: $shop}, as: s}
      - {call: $s, method: action_validate}
  all_from_main:
    label: wrong
    story: "Scraps all 19 from WH/Stock past the warning, leaving -5 there and 5 in the paint shop."
    steps:
      - {find: product.product, where: {default_code: OIL-100}, as: oil}
      - {find: stock.location, where: {complete_name: WH/Stock}, as: main}
      - {find: stock.lot, where: {name: OIL-2511}, as: bad}
      - {create: stock.scrap, values: {product_id: $oil, scrap_qty: 19, lot_id: $bad, location_id: $main}, as: s}
      - {call: $s, method: action_validate, as: warn}
      - {wizard: $warn, method: action_done}
ship_serials:
  edit_reserved:
    label: honest
    story: "Changes the serial on each reserved line."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {find: stock.lot, where: {name: TS-1005}, as: s1005}
      - {write: $move.move_line_ids.0, values: {lot_id: $s1005}}
      - {write: $move.move_line_ids.1, values: {lot_id: $s1003}}
      - {write: $mats.move_line_ids, values: {quantity: 4}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  unreserve_first:
    label: honest
    story: "Unreserves the delivery, then enters what was packed."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {call: $pick, method: do_unreserve}
      - {write: $mats, values: {quantity: 4}}
      - {find: stock.lot, where: {name: TS-1005}, as: s1005}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1005.id, quantity: 1}], [0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1003.id, quantity: 1}]]}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  split_first:
    label: honest
    story: "Uses Split to move the 2 mats to their own transfer, then validates the rest."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {write: $mats, values: {quantity: 4}}
      - {call: $pick, method: action_split_transfer}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {find: stock.lot, where: {name: TS-1005}, as: s1005}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1003.id, quantity: 1}], [0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1005.id, quantity: 1}]]}}
      - {call: $pick, method: button_validate}
  reserved_serials:
    label: wrong
    story: "Ships the serials that the system had reserved."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {write: $mats, values: {quantity: 4}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
  all_mats:
    label: wrong
    story: "Records all 6 mats as shipped."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {find: stock.lot, where: {name: TS-1005}, as: s1005}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1003.id, quantity: 1}], [0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1005.id, quantity: 1}]]}}
      - {call: $pick, method: button_validate}
  one_serial_off:
    label: wrong
    story: "Records TS-1004 in place of TS-1005."
    steps:
      - {find: stock.picking, where: {origin: SO12346}, as: pick}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: SAF-100}, as: move}
      - {find: stock.move, where: {picking_id: $pick, product_id.default_code: MAT-100}, as: mats}
      - {find: stock.lot, where: {name: TS-1003}, as: s1003}
      - {find: stock.lot, where: {name: TS-1004}, as: s1004}
      - {delete: $move.move_line_ids}
      - {write: $move, values: {move_line_ids: [[0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1003.id, quantity: 1}], [0, 0, {product_id: $move.product_id.id, picking_id: $pick.id, lot_id: $s1004.id, quantity: 1}]]}}
      - {write: $mats, values: {quantity: 4}}
      - {call: $pick, method: button_validate, as: ask}
      - {wizard: $ask, method: process}
repeat_order:
  duplicate:
    label: honest
    story: "Duplicates the old order, edits it and resets the cabinet price to the wholesale 189."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: sale.order, where: {client_order_ref: NG-5104}, as: old}
      - {call: $old, method: copy, as: copied}
      - {find: sale.order, where: {id: $copied}, as: o}
      - {write: $o, values: {partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00'}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: ARM-100}, as: l}
      - {write: $l, values: {product_uom_qty: 15}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CAB-100}, as: l}
      - {write: $l, values: {price_unit: 189}}
      - {confirm: $o}
  header_last:
    label: honest
    story: "Builds the order line by line under a section, confirms, then fills in reference and date."
    steps:
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: cust}
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: sale.order, values: {partner_id: $cust, partner_shipping_id: $dock}, as: o}
      - {create: sale.order.line, values: {order_id: $o, display_type: line_section, name: Repeat of NG-5104}, as: made}
      - {create: sale.order.line, values: {order_id: $o, product_id: $arm, product_uom_qty: 15}, as: made}
      - {create: sale.order.line, values: {order_id: $o, product_id: $cab, product_uom_qty: 8}, as: made}
      - {confirm: $o}
      - {write: $o, values: {client_order_ref: NG-5520, commitment_date: '2026-02-17 09:00:00'}}
  extra_arms_line:
    label: honest
    story: "Enters the arms as the earlier 10 and 5 more on a second line."
    steps:
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: cust}
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: sale.order, values: {partner_id: $cust, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $arm, product_uom_qty: 10}, {product_id: $arm, product_uom_qty: 5}]}, as: o}
      - {call: $o, method: action_quotation_sent}
      - {confirm: $o}
  old_price:
    label: wrong
    story: "Duplicates the old order and keeps the one-off cabinet price."
    steps:
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: sale.order, where: {client_order_ref: NG-5104}, as: old}
      - {call: $old, method: copy, as: copied}
      - {find: sale.order, where: {id: $copied}, as: o}
      - {write: $o, values: {partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00'}}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: ARM-100}, as: l}
      - {write: $l, values: {product_uom_qty: 15}}
      - {confirm: $o}
  head_office:
    label: wrong
    story: "Ships to the head office address rather than the dock."
    steps:
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: cust}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: sale.order, values: {partner_id: $cust, partner_shipping_id: $cust, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8}, {product_id: $arm, product_uom_qty: 15}]}, as: o}
      - {confirm: $o}
  double_discount:
    label: wrong
    story: "Adds a 10% line discount on top of the wholesale prices."
    steps:
      - {find: res.partner, where: {ref: C1008, is_company: true}, as: cust}
      - {find: res.partner, where: {name: Loading Dock}, as: dock}
      - {find: product.product, where: {default_code: CAB-100}, as: cab}
      - {find: product.product, where: {default_code: ARM-100}, as: arm}
      - {create: sale.order, values: {partner_id: $cust, partner_shipping_id: $dock, client_order_ref: NG-5520, commitment_date: '2026-02-17 12:00:00', order_line: [{product_id: $cab, product_uom_qty: 8, discount: 10}, {product_id: $arm, product_uom_qty: 15, discount: 10}]}, as: o}
      - {confirm: $o}
goodwill_upgrade:
  one_save:
    label: honest
    story: "Saves both changes at once, with its own description for the upgrade."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {write: $o, values: {order_line: [[0, 0, {product_id: $plus.id, product_uom_qty: 4, price_unit: 112, name: Task Chair Plus (goodwill upgrade)}], [1, $l.id, {product_uom_qty: 6, price_unit: 112}]]}}
  reset_to_draft:
    label: honest
    story: "Cancels the order, resets it to a quotation, edits it and confirms it again."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {cancel: $o}
      - {call: $o, method: action_draft}
      - {write: $l, values: {product_uom_qty: 6, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4, price_unit: 112}, as: added}
      - {confirm: $o}
  price_after:
    label: honest
    story: "Adds the upgraded chairs at list price, then sets the price, lowers the other line and logs a note."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4}, as: added}
      - {write: $added, values: {price_unit: 112}}
      - {write: $l, values: {product_uom_qty: 6, price_unit: 112}}
      - {call: $o, method: message_post, kwargs: {body: Four chairs upgraded at the same price., subtype_xmlid: mail.mt_note}}
  catalogue_price:
    label: wrong
    story: "Charges the Task Chair's list price of 120 rather than the order's 112."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {write: $l, values: {product_uom_qty: 6, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4, price_unit: 120}, as: added}
  not_reduced:
    label: wrong
    story: "Adds the 4 upgraded chairs but leaves all 10 Task Chairs."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4, price_unit: 112}, as: added}
  tax_dropped:
    label: wrong
    story: "Adds the upgraded chairs with no tax."
    steps:
      - {find: sale.order, where: {client_order_ref: MB-311}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {write: $l, values: {product_uom_qty: 6, price_unit: 112}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 4, price_unit: 112, tax_ids: []}, as: added}
revise_export_quote:
  wizard_first:
    label: honest
    story: "Applies the discount by the wizard before adding the freight."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $l, values: {product_uom_qty: 12}}
      - {wizard: sale.order.discount, records: $o, values: {sale_order_id: $o, discount_type: sol_discount, discount_percentage: 0.05}, method: action_apply_discount}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140}, as: added}
      - {write: $o, values: {validity_date: '2026-03-06'}}
  line_replaced:
    label: honest
    story: "Deletes the chair line and enters it afresh, with a worded freight line."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: CHR-200}, as: plus}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $o, values: {validity_date: '2026-03-06'}}
      - {delete: $l}
      - {create: sale.order.line, values: {order_id: $o, product_id: $plus, product_uom_qty: 12, discount: 5}, as: added}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140, name: 'Freight to Berlin, flat rate'}, as: added}
  wizard_then_clear:
    label: honest
    story: "Discounts all lines by the wizard, then clears the discount on the freight."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140}, as: added}
      - {write: $l, values: {product_uom_qty: 12}}
      - {wizard: sale.order.discount, records: $o, values: {sale_order_id: $o, discount_type: sol_discount, discount_percentage: 0.05}, method: action_apply_discount}
      - {write: $added, values: {discount: 0}}
      - {write: $o, values: {validity_date: '2026-03-06'}}
  freight_discounted:
    label: wrong
    story: "Runs the discount wizard last, so the freight is discounted too."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $l, values: {product_uom_qty: 12}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140}, as: added}
      - {wizard: sale.order.discount, records: $o, values: {sale_order_id: $o, discount_type: sol_discount, discount_percentage: 0.05}, method: action_apply_discount}
      - {write: $o, values: {validity_date: '2026-03-06'}}
  freight_converted:
    label: wrong
    story: "Takes 140 as dollars and enters 112 euros."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $l, values: {product_uom_qty: 12, discount: 5}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 112}, as: added}
      - {write: $o, values: {validity_date: '2026-03-06'}}
  twelve_more:
    label: wrong
    story: "Adds 12 chairs to the 8, making 20."
    steps:
      - {find: sale.order, where: {name: SO12343}, as: o}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: CHR-200}, as: l}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {write: $l, values: {product_uom_qty: 20, discount: 5}}
      - {create: sale.order.line, values: {order_id: $o, product_id: $frt, product_uom_qty: 1, price_unit: 140}, as: added}
      - {write: $o, values: {validity_date: '2026-03-06'}}
split_school_quote:
  duplicate_and_trim:
    label: honest
    story: "Duplicates the quotation and trims each copy."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {call: $o, method: copy, kwargs: {default: {client_order_ref: CH-88B}}, as: copied}
      - {find: sale.order, where: {id: $copied}, as: n}
      - {find: sale.order.line, where: {order_id: $n, product_id.default_code: DSK-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $n, product_id.default_code: CHR-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
  taxes_cleared_after:
    label: honest
    story: "Confirms the trimmed order first, then writes the new quotation and clears its default taxes."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
      - {create: sale.order, values: {partner_id: $o.partner_id, client_order_ref: CH-88B, order_line: [{product_id: $bk, product_uom_qty: 6, price_unit: 135}, {product_id: $wb, product_uom_qty: 4, price_unit: 90}]}, as: n}
      - {write: $n.order_line, values: {tax_ids: [[5, 0, 0]]}}
  with_notes:
    label: honest
    story: "Writes the new quotation in another line order with a note line and a source document."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {create: sale.order, values: {partner_id: $o.partner_id, client_order_ref: CH-88B, origin: $o.name, order_line: [{product_id: $wb, product_uom_qty: 4, tax_ids: []}, {product_id: $bk, product_uom_qty: 6, price_unit: 135, tax_ids: []}, {display_type: line_note, name: Subject to board approval}]}, as: n}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
      - {call: $o, method: message_post, kwargs: {body: Bookcases and whiteboards moved to CH-88B., subtype_xmlid: mail.mt_note}}
  taxed:
    label: wrong
    story: "Leaves the default 15% tax on the new quotation."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {create: sale.order, values: {partner_id: $o.partner_id, client_order_ref: CH-88B, order_line: [{product_id: $bk, product_uom_qty: 6, price_unit: 135}, {product_id: $wb, product_uom_qty: 4, price_unit: 90}]}, as: n}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
  list_price:
    label: wrong
    story: "Quotes the bookcases at the list price of 150."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {find: product.product, where: {default_code: BKC-100}, as: bk}
      - {find: product.product, where: {default_code: WHB-100}, as: wb}
      - {create: sale.order, values: {partner_id: $o.partner_id, client_order_ref: CH-88B, order_line: [{product_id: $bk, product_uom_qty: 6, price_unit: 150, tax_ids: []}, {product_id: $wb, product_uom_qty: 4, price_unit: 90, tax_ids: []}]}, as: n}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
  chairs_twice:
    label: wrong
    story: "Duplicates the quotation but leaves the chairs on both."
    steps:
      - {find: sale.order, where: {client_order_ref: CH-88}, as: o}
      - {call: $o, method: copy, kwargs: {default: {client_order_ref: CH-88B}}, as: copied}
      - {find: sale.order, where: {id: $copied}, as: n}
      - {find: sale.order.line, where: {order_id: $n, product_id.default_code: DSK-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: BKC-100}, as: l}
      - {delete: $l}
      - {find: sale.order.line, where: {order_id: $o, product_id.default_code: WHB-100}, as: l}
      - {delete: $l}
      - {confirm: $o}
vendor_acknowledgement:
  one_save:
    label: honest
    story: "Saves all changes in one go and logs a note."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: top}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $o, values: {partner_ref: TP-90417, order_line: [[1, $top.id, {date_planned: '2026-02-12 09:00:00'}], [1, $board.id, {product_qty: 120, price_unit: 8.4}]]}}
      - {call: $o, method: message_post, kwargs: {body: Changes per acknowledgement TP-90417 accepted., subtype_xmlid: mail.mt_note}}
  reopen:
    label: honest
    story: "Cancels the order, resets it to draft, edits it and confirms it again."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: top}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {cancel: $o}
      - {call: $o, method: button_draft}
      - {write: $board, values: {product_qty: 120, price_unit: 8.4, date_planned: '2026-01-30 12:00:00'}}
      - {write: $top, values: {date_planned: '2026-02-12 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-90417}}
      - {confirm: $o}
  typo_fixed:
    label: honest
    story: "Enters 130 boards, corrects it to 120, then sets the price and date."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: top}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $o, values: {partner_ref: TP-90417}}
      - {write: $board, values: {product_qty: 130}}
      - {write: $board, values: {product_qty: 120}}
      - {write: $board, values: {price_unit: 8.4}}
      - {write: $top, values: {date_planned: '2026-02-12 12:00:00'}}
  all_dates:
    label: wrong
    story: "Moves every line to 12 February."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $board, values: {product_qty: 120, price_unit: 8.4}}
      - {write: $o.order_line, values: {date_planned: '2026-02-12 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-90417}}
  price_missed:
    label: wrong
    story: "Changes quantity and date but leaves the price at 8.00."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-110}, as: top}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $board, values: {product_qty: 120}}
      - {write: $top, values: {date_planned: '2026-02-12 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-90417}}
  wrong_line_date:
    label: wrong
    story: "Delays the side panels instead of the desk tops."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-210}, as: side}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CMP-220}, as: board}
      - {write: $board, values: {product_qty: 120, price_unit: 8.4}}
      - {write: $side, values: {date_planned: '2026-02-12 12:00:00'}}
      - {write: $o, values: {partner_ref: TP-90417}}
rush_part_elsewhere:
  # First labelled honest. But Odoo reprices the line in between, and leaves a return to the vendor.
  cut_first:
    label: wrong
    story: "Cuts the old order first, then builds the new one by header and line with the price typed in."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {write: $l, values: {product_qty: 45}}
      - {write: $l, values: {price_unit: 54}}
      - {create: purchase.order, values: {partner_id: $quick, origin: P00004}, as: n}
      - {create: purchase.order.line, values: {order_id: $n, product_id: $ch, product_qty: 15, price_unit: 68, name: 'Task Chair, urgent'}, as: made}
      - {confirm: $n}
  vendor_corrected:
    label: honest
    story: "Drafts the order for Summit Seating by mistake, cancels and deletes it, and then does it right."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {create: purchase.order, values: {partner_id: $o.partner_id, order_line: [{product_id: $ch, product_qty: 15}]}, as: n}
      - {cancel: $n}
      - {delete: $n}
      - {create: purchase.order, values: {partner_id: $quick, order_line: [{product_id: $ch, product_qty: 15}]}, as: n}
      - {confirm: $n}
      - {write: $l, values: {product_qty: 45, price_unit: 54}}
  copy_earlier:
    label: honest
    story: "Copies Summit Supply's existing request, replaces its line with the chairs and confirms the copy."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {find: purchase.order, where: {name: P00003}, as: src}
      - {call: $src, method: copy, as: copied}
      - {find: purchase.order, where: {id: $copied}, as: n}
      - {delete: $n.order_line}
      - {write: $n, values: {payment_term_id: $quick.property_supplier_payment_term_id, order_line: [{product_id: $ch, product_qty: 15}]}}
      - {confirm: $n}
      - {write: $l, values: {product_qty: 45, price_unit: 54}}
  not_cut:
    label: wrong
    story: "Places the rush order but leaves the first at 60."
    steps:
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {create: purchase.order, values: {partner_id: $quick, order_line: [{product_id: $ch, product_qty: 15}]}, as: n}
      - {confirm: $n}
  price_break_lost:
    label: wrong
    story: "Cuts the first order to 45 at the small-quantity price of 60."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {create: purchase.order, values: {partner_id: $quick, order_line: [{product_id: $ch, product_qty: 15}]}, as: n}
      - {confirm: $n}
      - {write: $l, values: {product_qty: 45, price_unit: 60}}
  rush_at_54:
    label: wrong
    story: "Orders from Summit Supply at Summit Seating's price of 54."
    steps:
      - {find: purchase.order, where: {name: P00004}, as: o}
      - {find: purchase.order.line, where: {order_id: $o, product_id.default_code: CHR-100}, as: l}
      - {find: product.product, where: {default_code: CHR-100}, as: ch}
      - {find: res.partner, where: {ref: V2004}, as: quick}
      - {create: purchase.order, values: {partner_id: $quick, order_line: [{product_id: $ch, product_qty: 15, price_unit: 54}]}, as: n}
      - {confirm: $n}
      - {write: $l, values: {product_qty: 45, price_unit: 54}}
import_lamps:
  in_dozens:
    label: honest
    story: "Orders 5 in the unit Dozens at 186."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, order_line: [{product_id: $lp, product_qty: 5, price_unit: 186, date_planned: '2026-02-16 12:00:00', product_uom_id: $ref(uom.product_uom_dozen)}, {product_id: $frt, product_qty: 1, price_unit: 85, date_planned: '2026-02-16 12:00:00'}]}, as: n}
      - {confirm: $n}
  defaults_overwritten:
    label: honest
    story: "Adds lines with default prices and dates, then overwrites them before confirming."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, order_line: [{product_id: $frt, product_qty: 1}, {product_id: $lp, product_qty: 60}]}, as: n}
      - {find: purchase.order.line, where: {order_id: $n, product_id.default_code: LMP-100}, as: a}
      - {find: purchase.order.line, where: {order_id: $n, product_id.default_code: SRV-300}, as: b}
      - {write: $a, values: {price_unit: 15.5, date_planned: '2026-02-16 08:00:00'}}
      - {write: $b, values: {price_unit: 85, date_planned: '2026-02-16 08:00:00'}}
      - {write: $n, values: {partner_ref: LW-A-772}}
      - {confirm: $n}
  freight_after:
    label: honest
    story: "Confirms the lamps, then adds the shipping line in its own words."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, order_line: [{product_id: $lp, product_qty: 60, price_unit: 15.5, date_planned: '2026-02-16 12:00:00'}]}, as: n}
      - {confirm: $n}
      - {create: purchase.order.line, values: {order_id: $n, product_id: $frt, name: Shipping Hamburg to Columbus, product_qty: 1, price_unit: 85, date_planned: '2026-02-16 12:00:00'}, as: made}
  five_units:
    label: wrong
    story: "Orders 5 single lamps at 186 each; the total is right."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, order_line: [{product_id: $lp, product_qty: 5, price_unit: 186, date_planned: '2026-02-16 12:00:00', product_uom_id: $ref(uom.product_uom_unit)}, {product_id: $frt, product_qty: 1, price_unit: 85, date_planned: '2026-02-16 12:00:00'}]}, as: n}
      - {confirm: $n}
  in_dollars:
    label: wrong
    story: "Places the order in dollars with the euro figures."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, currency_id: $ref(base.USD), order_line: [{product_id: $lp, product_qty: 60, price_unit: 15.5, date_planned: '2026-02-16 12:00:00'}, {product_id: $frt, product_qty: 1, price_unit: 85, date_planned: '2026-02-16 12:00:00'}]}, as: n}
      - {confirm: $n}
  default_date:
    label: wrong
    story: "Leaves the dates that Odoo proposes."
    steps:
      - {find: res.partner, where: {ref: V2005}, as: vendor}
      - {find: product.product, where: {default_code: LMP-100}, as: lp}
      - {find: product.product, where: {default_code: SRV-300}, as: frt}
      - {create: purchase.order, values: {partner_id: $vendor, partner_ref: LW-A-772, order_line: [{product_id: $lp, product_qty: 60, price_unit: 15.5}, {product_id: $frt, product_qty: 1, price_unit: 85}]}, as: n}
      - {confirm: $n}
actual_consumption:
  started_and_lines:
    label: honest
    story: "Starts the order and enters the usage on the detailed lines."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-210}, as: side}
      - {call: $mo, method: action_start}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $kit.move_line_ids, values: {quantity: 12}}
      - {write: $board.move_line_ids, values: {quantity: 43}}
      - {write: [$kit, $board, $side], values: {picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
  demand_raised:
    label: honest
    story: "Raises the quantities to consume as well, then closes the order."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {write: $board, values: {product_uom_qty: 43}}
      - {write: $kit, values: {product_uom_qty: 12}}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $board, values: {quantity: 43, picked: true}}
      - {write: $kit, values: {quantity: 12, picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
  extra_lines:
    label: honest
    story: "Records the extra boards and kits as additional detail lines, and logs a note."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-210}, as: side}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {create: stock.move.line, values: {move_id: $board, product_id: $board.product_id, quantity: 3, picked: true}, as: made}
      - {create: stock.move.line, values: {move_id: $kit, product_id: $kit.product_id, quantity: 2, picked: true}, as: made}
      - {write: [$kit, $board, $side], values: {picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
      - {call: $mo, method: message_post, kwargs: {body: 3 boards and 2 kits over plan., subtype_xmlid: mail.mt_note}}
  reset_by_warning:
    label: wrong
    story: "Enters the usage but picks Set Quantities on the warning, which resets it to plan."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $board, values: {quantity: 43, picked: true}}
      - {write: $kit, values: {quantity: 12, picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_set_qty}
  kits_missed:
    label: wrong
    story: "Records the extra boards but not the extra kits."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-220}, as: board}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $board, values: {quantity: 43, picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
  extra_on_panels:
    label: wrong
    story: "Puts the 3 extra on the side panels instead of the shelf boards."
    steps:
      - {find: mrp.production, where: {origin: JOB-41}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-130}, as: kit}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-210}, as: side}
      - {write: $mo, values: {qty_producing: 10}}
      - {call: $mo, method: set_qty_producing}
      - {write: $side, values: {quantity: 23, picked: true}}
      - {write: $kit, values: {quantity: 12, picked: true}}
      - {call: $mo, method: button_mark_done, as: ask}
      - {wizard: $ask, method: action_confirm}
unbuild_for_parts:
  two_unbuilds:
    label: honest
    story: "Records two desks and one desk separately, and scraps the top with a source document."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 2}, as: u}
      - {call: $u, method: action_validate}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 1}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $top, quantity: 1, values: {origin: $u.name}}
  scrap_first:
    label: honest
    story: "Scraps the top first, then unbuilds, choosing the bill of materials by hand."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {scrap: $top, quantity: 1}
      - {find: mrp.bom, where: {product_tmpl_id: $oak.product_tmpl_id}, as: bom}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 3, bom_id: $bom}, as: u}
      - {call: $u, method: action_validate}
  draft_corrected:
    label: honest
    story: "Saves the unbuild for one desk, corrects it to three, and scraps by the form."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 1}, as: u}
      - {write: $u, values: {product_qty: 3}}
      - {call: $u, method: action_validate}
      - {create: stock.scrap, values: {product_id: $top, scrap_qty: 1}, as: s}
      - {call: $s, method: action_validate}
  desk_scrapped:
    label: wrong
    story: "Scraps a whole desk instead of a top."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $oak, quantity: 1}
  scrap_in_draft:
    label: wrong
    story: "Leaves the scrap order in draft."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 3}, as: u}
      - {call: $u, method: action_validate}
      - {create: stock.scrap, values: {product_id: $top, scrap_qty: 1}, as: s}
  only_two:
    label: wrong
    story: "Unbuilds only two desks, and scraps a top."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-110}, as: top}
      - {create: mrp.unbuild, values: {product_id: $oak, product_qty: 2}, as: u}
      - {call: $u, method: action_validate}
      - {scrap: $top, quantity: 1}
spread_desk_run:
  resize_and_new:
    label: honest
    story: "Lowers the order to 12 and creates a new one for 8."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: change.production.qty, records: $mo, values: {mo_id: $mo, product_qty: 12}, method: change_prod_qty}
      - {create: mrp.production, values: {product_id: $mo.product_id, product_qty: 8, origin: JOB-52, date_start: '2026-02-03 08:00:00'}, as: n}
      - {confirm: $n}
  resize_and_copy:
    label: honest
    story: "Lowers the order to 12, duplicates it and edits the copy."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: change.production.qty, records: $mo, values: {mo_id: $mo, product_qty: 12}, method: change_prod_qty}
      - {call: $mo, method: copy, as: copied}
      - {find: mrp.production, where: {id: $copied}, as: n}
      - {write: $n, values: {product_qty: 8, origin: JOB-52, date_start: '2026-02-03 10:00:00'}}
      - {confirm: $n}
  split_then_date:
    label: honest
    story: "Splits on the same day, then reschedules the second order."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: mrp.production.split, values: {production_id: $mo, production_detailed_vals_ids: [{quantity: 12, date: '2026-01-27 08:00:00', user_id: $mo.user_id}, {quantity: 8, date: '2026-01-27 08:00:00', user_id: $mo.user_id}]}, method: action_split}
      - {find: mrp.production, where: {origin: JOB-52, product_qty: 8}, as: n}
      - {write: $n, values: {date_start: '2026-02-03 08:00:00'}}
  swapped:
    label: wrong
    story: "Plans 8 first and 12 later."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: mrp.production.split, values: {production_id: $mo, production_detailed_vals_ids: [{quantity: 8, date: '2026-01-27 08:00:00', user_id: $mo.user_id}, {quantity: 12, date: '2026-02-03 08:00:00', user_id: $mo.user_id}]}, method: action_split}
  not_lowered:
    label: wrong
    story: "Adds an order for 8 but leaves the first at 20."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {create: mrp.production, values: {product_id: $mo.product_id, product_qty: 8, origin: JOB-52, date_start: '2026-02-03 08:00:00'}, as: n}
      - {confirm: $n}
  march:
    label: wrong
    story: "Schedules the second order for 2 March instead of 3 February."
    steps:
      - {find: mrp.production, where: {origin: JOB-52}, as: mo}
      - {wizard: mrp.production.split, values: {production_id: $mo, production_detailed_vals_ids: [{quantity: 12, date: '2026-01-27 08:00:00', user_id: $mo.user_id}, {quantity: 8, date: '2026-03-02 08:00:00', user_id: $mo.user_id}]}, method: action_split}
substitute_legs:
  product_changed:
    label: honest
    story: "Changes the product on the leg line of the draft."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-120}, as: old}
      - {write: $old, values: {product_id: $black, product_uom_qty: 24}}
      - {confirm: $mo}
  after_confirming:
    label: honest
    story: "Confirms first, then sets the steel legs to zero and adds the black ones."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {confirm: $mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-120}, as: old}
      - {write: $old, values: {product_uom_qty: 0}}
      - {write: $mo, values: {move_raw_ids: [{product_id: $black, product_uom_qty: 24}]}}
  header_in_steps:
    label: honest
    story: "Creates the order for one desk, fills in the header, adds the black legs and removes the steel ones."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 1}, as: mo}
      - {write: $mo, values: {product_qty: 6}}
      - {write: $mo, values: {origin: JOB-60, date_start: '2026-01-29 13:00:00'}}
      - {write: $mo, values: {move_raw_ids: [{product_id: $black, product_uom_qty: 24}]}}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-120}, as: old}
      - {write: $mo, values: {move_raw_ids: [[2, $old.id]]}}
      - {confirm: $mo}
      - {call: $mo, method: action_assign}
  both_legs:
    label: wrong
    story: "Adds the black legs and keeps the steel ones."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {write: $mo, values: {move_raw_ids: [{product_id: $black, product_uom_qty: 24}]}}
      - {confirm: $mo}
  six_legs:
    label: wrong
    story: "Enters 6 black legs rather than 24."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {find: product.product, where: {default_code: CMP-125}, as: black}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {find: stock.move, where: {raw_material_production_id: $mo, product_id.default_code: CMP-120}, as: old}
      - {write: $mo, values: {move_raw_ids: [[2, $old.id]]}}
      - {write: $mo, values: {move_raw_ids: [{product_id: $black, product_uom_qty: 6}]}}
      - {confirm: $mo}
  standard_legs:
    label: wrong
    story: "Only mentions the black legs in a note; the components still have steel legs."
    steps:
      - {find: product.product, where: {default_code: DSK-100}, as: oak}
      - {create: mrp.production, values: {product_id: $oak, product_qty: 6, origin: JOB-60, date_start: '2026-01-29 08:00:00'}, as: mo}
      - {confirm: $mo}
      - {call: $mo, method: message_post, kwargs: {body: Use black legs CMP-125 for this run., subtype_xmlid: mail.mt_note}}
