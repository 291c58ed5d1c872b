"""A team's own addon: every vendor bill is charged to a cost centre before it is posted."""

from odoo import fields, models
from odoo.exceptions import UserError


class CostCentre(models.Model):
    _name = "test.cost.centre"
    _description = "Cost Centre"

    name = fields.Char(required=True)
    code = fields.Char(required=True)


class Move(models.Model):
    _inherit = "account.move"

    cost_centre_id = fields.Many2one("test.cost.centre", tracking=True)
    binder_number = fields.Char(copy=False, help="Where the paper copy is filed.")

    def _post(self, soft=True):
        if any(move.move_type == "in_invoice" and not move.cost_centre_id for move in self):
            raise UserError(self.env._("Choose a cost centre before you post a vendor bill."))
        return super()._post(soft)
