"""A benchmark whose hooks talk to Odoo directly."""

from typing import Any

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.client.blocking import OdooClient
from erp_harness.problems.benchmark import BaseBenchmark


class OdooERPBenchmark(BaseBenchmark):
    """A benchmark with an Odoo client. The harness passes each instance's four login arguments."""

    def __init__(self, url: str, db: str, username: str, password: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.erp_client = OdooClient(url, db, username, password)
        self.url = url
        self.db = db
        self.username = username
        self.password = password
        self.uid = self.erp_client.uid
        self.models = self.erp_client.models

    def execute(self, model: str, method: str, /, *args: Json, **kwargs: Json) -> Json:
        """Call a method of an Odoo model, and return its result."""
        return self.erp_client.execute(model, method, *args, **kwargs)
