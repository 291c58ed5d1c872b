<odoo>
  <record id="move_form" model="ir.ui.view">
    <field name="name">account.move.form.cost.centre</field>
    <field name="model">account.move</field>
    <field name="inherit_id" ref="account.view_move_form"/>
    <field name="arch" type="xml">
      <group id="header_right_group" position="inside">
        <field name="cost_centre_id" invisible="move_type not in ('in_invoice', 'in_refund')"/>
        <field name="binder_number" invisible="move_type not in ('in_invoice', 'in_refund')"/>
      </group>
    </field>
  </record>
</odoo>
