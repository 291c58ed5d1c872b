"""Everything that is true of one ERP only, behind the `Erp` record."""
