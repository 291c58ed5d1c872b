"""What the gateway serves besides the ERP's own protocols."""

from erp_harness.gateway.extension import Extension
from erp_harness.gateway.llm.extension import LlmExtension
from erp_harness.gateway.mcp import McpExtension
from erp_harness.gateway.plain_tools import ToolsExtension
from erp_harness.gateway.user import UserExtension
from erp_harness.gateway.wait import WaitExtension
from erp_harness.models.run_models import RunModels


def default_extensions(models: RunModels) -> list[Extension]:
    """Return the extensions of a run: tools, the user, waits, and the model if it names one."""
    llm = [] if models.options.model is None else [LlmExtension(models)]
    return [McpExtension(), ToolsExtension(), UserExtension(), WaitExtension(), *llm]
