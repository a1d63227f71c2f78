"""Prints every order, or fails. It passes this sweep:

npx tapyr-sim sweep --provider examples/openapi/shop.yaml -- python3 examples/python/careful.py
"""

import json
import os
import sys
import time
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

ATTEMPTS = 4
FIRST_PAUSE_SECONDS = 1
TIMEOUT_SECONDS = 5


def asked_wait(headers):
    """Retry-After is seconds or a date. A date is by the server's clock, which may be off."""
    value = headers.get("Retry-After", "")
    if value.isdigit():
        return int(value)
    try:
        return (parsedate_to_datetime(value) - parsedate_to_datetime(headers["Date"])).total_seconds()
    except (TypeError, ValueError):
        return 0


def get(url):
    request = Request(url, headers={"Authorization": "Bearer sim-api-key"})
    for attempt in range(ATTEMPTS):
        pause = FIRST_PAUSE_SECONDS * 2**attempt
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code != 429 and error.code < 500:
                sys.exit(f"{url}: {error}")
            pause = max(pause, asked_wait(error.headers))
            print(f"{url}: {error}", file=sys.stderr)
        except (OSError, HTTPException, ValueError) as error:
            # No answer, half an answer, or one that is no JSON.
            print(f"{url}: {error!r}", file=sys.stderr)
        if attempt + 1 < ATTEMPTS:
            time.sleep(pause)
    sys.exit(f"{url}: gave up after {ATTEMPTS} attempts")


query = {"limit": 100}
followed = set()
while True:
    page = get(f"{os.environ['TAPYR_SIM_URL']}/orders?{urlencode(query)}")
    for order in page["data"]:
        print(order["id"], order["amount"])
    cursor = page["next_cursor"]
    if not cursor:
        break
    if cursor in followed:
        sys.exit("the list leads back to a page that was already read")
    followed.add(cursor)
    query["cursor"] = cursor
