"""Lets a request wait for the worker, without holding one of the server's threads.

A server that can do so puts a `Wait` into the request's environment. While the view sets its
`again`, the server drops the reply, pauses, and calls Django once more with the same `Wait`.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpResponse, HttpResponseBase

ENVIRON_KEY = "ordinate.wait"
PAUSE_SECONDS = 0.5


@dataclass
class Wait:
    again: bool = False
    # What the view must remember from one look to the next.
    notes: dict[str, Any] = field(default_factory=dict)


def await_reply(
    request: Any, look: Callable[[dict[str, Any]], HttpResponseBase | None]
) -> HttpResponseBase:
    """`look` gets its notes, and gives None while the reply is not ready."""
    offered: Wait | None = request.META.get(ENVIRON_KEY)
    wait = offered or Wait()
    while (response := look(wait.notes)) is None:
        if offered:
            offered.again = True
            return HttpResponse(status=204)
        time.sleep(PAUSE_SECONDS)
    return response
