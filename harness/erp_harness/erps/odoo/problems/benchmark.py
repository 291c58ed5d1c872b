"""A benchmark whose hooks talk to Odoo directly."""

from typing import Any

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.client.blocking import OdooClient
from erp_harness.problems.benchmark import BaseBenchmark


class OdooERPBenchmark(BaseBenchmark):
    """The harness fills in the four connection arguments, for each instance that it runs."""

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
        return self.erp_client.execute(model, method, *args, **kwargs)
