"""What changes to an Odoo database mean to the business."""
