"""Closes the clients that a benchmark object holds, since it has no hook for that."""

import inspect


async def close_clients(holder: object) -> None:
    for value in list(vars(holder).values()):
        if inspect.iscoroutinefunction(close := getattr(type(value), "aclose", None)):
            await close(value)
