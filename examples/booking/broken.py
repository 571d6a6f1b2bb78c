"""Books twice when a response is lost, because each attempt has a new key: broken.py REFERENCE PRICE NOTE."""
import http.client
import json
import os
import sys
import time
import urllib.request
import uuid


def book(reference, price, note):
    for attempt in range(3):
        body = {"request_id": str(uuid.uuid4()), "reference": reference, "price": price, "note": note}
        request = urllib.request.Request(
            os.environ["BOOKING_URL"] + "/v2/bookings", json.dumps(body).encode(), {"Content-Type": "application/json"})
        try:
            with urllib.request.urlopen(request, timeout=3) as response:
                return {"state": "confirmed", "receipt": json.load(response)["id"]}
        except (OSError, http.client.HTTPException, ValueError):
            time.sleep(0.2 * 2**attempt)
    return {"state": "unknown"}


print(json.dumps(book(sys.argv[1], int(sys.argv[2]), sys.argv[3])))
