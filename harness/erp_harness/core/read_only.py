"""Which calls only read, and so may be repeated, or allowed where writing is not.

The list belongs to the record API, through which every ERP is served.
"""

from erp_harness.core.calls import Call

# Some that look harmless are left out: `export_data` creates external ids, and `default_get` and
# `onchange` run code of the model's own that may create records.
_READS = frozenset(
    {
        "check_object_reference",
        "context_get",
        "fields_get",
        "formatted_read_group",
        "formatted_read_grouping_sets",
        "get_available_models",
        "get_horizon_days",
        "get_metadata",
        "get_views",
        "has_access",
        "has_group",
        "name_search",
        "read",
        "read_group",
        "read_progress_bar",
        "retrieve_dashboard",
        "search",
        "search_count",
        "search_panel_select_multi_range",
        "search_panel_select_range",
        "search_read",
        "web_name_search",
        "web_read",
        "web_read_group",
        "web_search_read",
    }
)


def only_reads(call: Call) -> bool:
    """Whether the call's method is known only to read. Any other counts as a write."""
    return call.request.reads if call.request else call.method in _READS
