"""Odoo and Postgres in two containers that share one loopback."""

from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.hosts import ServerHosts, Stack
from erp_harness.erps.odoo.runtimes.image import OdooImage, odoo_image
from erp_harness.instances.docker import ports
from erp_harness.instances.docker.building import image_id
from erp_harness.instances.docker.engine import in_background
from erp_harness.instances.docker.host import ContainerHost
from erp_harness.instances.docker.images import POSTGRES_IMAGE, stock_image
from erp_harness.instances.docker.tunnel import tunnelled

_PORTS = (5432, 8069)


async def docker_stack(options: RuntimeOptions) -> Stack:
    """Pull or build the images of Odoo and Postgres, if the engine lacks them."""
    odoo = await odoo_image(options)
    postgres = str(await in_background(image_id, await stock_image(POSTGRES_IMAGE, options)))
    return Stack("docker", odoo.build, postgres, partial(_start_containers, odoo, postgres))


async def _start_containers(
    image: OdooImage, postgres_image: str, exits: AsyncExitStack, offline: bool
) -> ServerHosts:
    publish = not offline and ports.may_be_reachable()
    network: dict[str, Any] = {"network_mode": "none"}
    if publish:
        network = {"ports": {f"{number}/tcp": ("127.0.0.1", None) for number in _PORTS}}
    postgres = await ContainerHost.open(
        exits, postgres_image, "postgres", user="postgres", **network
    )
    odoo = await ContainerHost.open(
        exits, image.name, "odoo", user=image.user, network_mode=f"container:{postgres.id}"
    )
    if image.clock:
        await odoo.shell("tar -xof -", stdin=image.clock)
    if publish:
        published = [await ports.published(postgres, number) for number in _PORTS]
        if await ports.reachable(odoo, published[1]):
            return ServerHosts(postgres, published[0], odoo, published[1])
    tunnels = [await tunnelled(exits, odoo, number) for number in _PORTS]
    return ServerHosts(postgres, tunnels[0], odoo, tunnels[1])
