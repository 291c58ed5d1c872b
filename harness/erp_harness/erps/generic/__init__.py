"""ERPs other than Odoo: REST, vendors' APIs, SQL, and memory."""
