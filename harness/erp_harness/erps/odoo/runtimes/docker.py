"""Odoo and Postgres in two containers that share one loopback."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.image import OdooImage, odoo_image
from erp_harness.erps.odoo.runtimes.site import ServerHosts
from erp_harness.instances.docker import ports
from erp_harness.instances.docker.building import image_id
from erp_harness.instances.docker.engine import in_background
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.images import POSTGRES_IMAGE, stock_image
from erp_harness.instances.docker.tunnel import tunnelled

_NUMBERS = (5432, 8069)


@dataclass(frozen=True)
class DockerStack:
    odoo: OdooImage
    postgres_build: str
    """The id of its image."""

    @property
    def odoo_build(self) -> str:
        return self.odoo.build

    @property
    def versions(self) -> Mapping[str, str]:
        return {"runtime": "docker", "odoo_build": self.odoo_build}

    async def open(self, exits: AsyncExitStack, *, offline: bool) -> ServerHosts:
        publish = not offline and ports.may_be_reachable()
        network: dict[str, Any] = {"network_mode": "none"}
        if publish:
            network = {"ports": {f"{number}/tcp": ("127.0.0.1", None) for number in _NUMBERS}}
        postgres = await ContainerHost.open(
            exits, self.postgres_build, "postgres", user="postgres", **network
        )
        odoo = await ContainerHost.open(
            exits,
            self.odoo.name,
            "odoo",
            user=self.odoo.user,
            network_mode=f"container:{postgres.id}",
        )
        if self.odoo.clock:
            await odoo.shell("tar -xof -", stdin=self.odoo.clock)
        if publish:
            published = [await ports.published(postgres, number) for number in _NUMBERS]
            if await ports.reachable(odoo, published[1]):
                return ServerHosts(postgres, published[0], odoo, published[1])
        tunnels = [await tunnelled(exits, odoo, number) for number in _NUMBERS]
        return ServerHosts(postgres, tunnels[0], odoo, tunnels[1])


async def docker_stack(options: RuntimeOptions) -> DockerStack:
    odoo = await odoo_image(options)
    postgres = await stock_image(POSTGRES_IMAGE, options)
    return DockerStack(odoo, str(await in_background(lambda: image_id(postgres))))
