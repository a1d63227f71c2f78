"""Prints every order, as long as nothing goes wrong. See careful.py for what it lacks."""

import json
import os
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def get(url):
    request = Request(url, headers={"Authorization": "Bearer sim-api-key"})
    for _ in range(3):
        try:
            with urlopen(request, timeout=3) as response:
                return json.load(response)
        except HTTPError:
            continue
    return {"data": [], "next_cursor": None}


query = {"limit": 100}
while True:
    page = get(f"{os.environ['TAPYR_SIM_URL']}/orders?{urlencode(query)}")
    for order in page["data"]:
        print(order["id"], order["amount"])
    if not page["data"] or not page["next_cursor"]:
        break
    query["cursor"] = page["next_cursor"]
