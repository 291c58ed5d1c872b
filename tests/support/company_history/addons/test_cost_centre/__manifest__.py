{  # noqa: B018
    "name": "Test Cost Centres",
    "version": "1.0",
    "author": "Tests",
    "license": "LGPL-3",
    "depends": ["account"],
    "data": ["security/ir.model.access.csv", "views/account_move.xml"],
}
