"""Send a model's orderings to a study, open a judging round, and fetch the report.

ORDINATE_TOKEN=... python judge_my_model.py http://127.0.0.1:8000 demo
"""

import json
import os
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SYSTEM = "my-model"


def my_model(extracts: list[dict[str, Any]]) -> list[str]:
    """Put your model here. This one starts with the longest sentence."""
    return [extract["key"] for extract in sorted(extracts, key=lambda e: -len(e["text"]))]


def call(url: str, body: Any = None) -> Any:
    token = os.environ["ORDINATE_TOKEN"]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(url, data, headers)) as response:
            return json.load(response)
    except HTTPError as error:
        sys.exit(f"{error.code}: {error.read().decode()}")


server, slug = sys.argv[1:]
study = f"{server.rstrip('/')}/api/v1/studies/{slug}"

topics, url = [], f"{study}/topics/"
while url:
    page = call(url)
    topics += [topic for topic in page["results"] if topic["extracts"]]
    url = page["next"]

orderings = [
    {"topic": t["key"], "system": SYSTEM, "order": my_model(t["extracts"])} for t in topics
]
call(f"{study}/system-orderings/", {"orderings": orderings})

# With a nonce, running this again finds the same round and fetches the grades given since.
systems = [f"imported:{SYSTEM}", "method:chronological"]
round_ = call(f"{study}/rounds/", {"systems": systems, "title": SYSTEM, "nonce": SYSTEM})
while round_["state"] == "preparing":
    time.sleep(0.5)
    round_ = call(f"{study}/rounds/{round_['id']}/")
if round_["state"] == "failed":
    sys.exit(round_["run"]["error"])

print(f"Round {round_['key']} is {round_['state']}.", file=sys.stderr)
print(json.dumps(call(f"{study}/reports/json/"), indent=2))
