"""The client for each kind of ERP: ours, and those that other packages add."""

from importlib.metadata import EntryPoint, entry_points

from erp_harness.core.errors import BadInput
from erp_harness.erps.generic.rest import ERPClient

GROUP = "erp_harness.erps"

_BUILT_IN = {
    "rest": "rest:ERPClient",
    "sap": "odata:SAPClient",
    "dynamics": "odata:DynamicsClient",
    "oracle-fusion": "oracle:FusionClient",
    "oracle-ebs": "oracle:EBSClient",
}


def client_class(kind: str) -> type[ERPClient]:
    """Load the client class that --erp names: a built-in one, or another package's."""
    known = {point.name: point for point in entry_points(group=GROUP)}
    known |= {n: EntryPoint(n, f"{__package__}.{place}", GROUP) for n, place in _BUILT_IN.items()}
    if kind not in known:
        raise BadInput(f'--erp: "{kind}" is none of odoo, sql, {", ".join(sorted(known))}.')
    try:
        found = known[kind].load()
    except Exception as error:
        raise BadInput(f"--erp {kind}: {known[kind].value} cannot be loaded: {error}") from error
    if not (isinstance(found, type) and issubclass(found, ERPClient)):
        raise BadInput(f"--erp {kind}: {known[kind].value} must be a subclass of ERPClient.")
    return found
