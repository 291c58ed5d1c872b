"""The responses of one trial. They are kept here, since a provider's store holds other trials'."""

from erp_harness.gateway.llm.api import ApiError, Body, Refused, without
from erp_harness.gateway.llm.responses import input_items


class StoredResponses:
    def __init__(self) -> None:
        self._responses: dict[str, tuple[list[Body], Body]] = {}
        self._items: dict[str, Body] = {}

    def expanded(self, request: Body) -> Body:
        """Return a request with the items that it refers to written out."""
        items = list(map(self._resolved, input_items(request)))
        if previous := request.get("previous_response_id"):
            if previous not in self._responses:
                message = f"previous_response_id: this trial has no response {previous}."
                raise ApiError(400, "previous_response_not_found", message, "previous_response_id")
            earlier, response = self._responses[previous]
            items = [*earlier, *response["output"], *items]
        elif isinstance(request.get("input"), str):
            return request
        return {**without(request, "previous_response_id"), "input": items}

    def keep(self, request: Body, response: Body) -> None:
        """Keep a response, with the expanded request that it answers."""
        self._responses[str(response.get("id"))] = (input_items(request), response)
        self._items |= {item["id"]: item for item in response["output"] if item.get("id")}

    def serve(self, method: str, response_id: str, *, inputs: bool) -> Body:
        """Retrieve or delete a response, or list its input."""
        if response_id not in self._responses:
            raise ApiError(404, "not_found", f"This trial has no response {response_id}.")
        items, response = self._responses[response_id]
        if method == "DELETE":
            del self._responses[response_id]
            return {"id": response_id, "object": "response", "deleted": True}
        return {"object": "list", "data": items[::-1], "has_more": False} if inputs else response

    def _resolved(self, item: Body) -> Body:
        kind = item.get("type") or ("message" if "role" in item else "item_reference")
        # Given no content, the provider would look reasoning up by its id.
        bare = kind == "reasoning" and not (item.get("encrypted_content") or item.get("content"))
        if (bare or kind == "item_reference") and item.get("id") and item["id"] not in self._items:
            raise Refused(kind, f"this trial has no item {item['id']}")
        return self._items[item["id"]] if kind == "item_reference" else item
