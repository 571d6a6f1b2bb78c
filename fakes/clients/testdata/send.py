"""One integration for every destination: it keys each write by its operation, retries, and trusts a success."""
import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

key, amount, text = os.environ["DRILL_OP"], os.environ["DRILL_AMOUNT"], os.environ["DRILL_TEXT"]
form, header = urllib.parse.urlencode, {"Idempotency-Key": key}
path, headers, body = {
    "stripe-v1": ("/v1/payment_intents", header, form({"amount": amount, "currency": "usd"})),
    "stripe-v2": ("/v2/core/accounts", {**header, "Stripe-Version": "2026-05-27.dahlia"}, json.dumps({"display_name": text})),
    "zendesk": ("/api/v2/tickets.json", header, json.dumps({"ticket": {"comment": {"body": text}}})),
    "sqs-fifo": ("/", {"X-Amz-Target": "AmazonSQS.SendMessage"}, json.dumps({
        "QueueUrl": os.environ["DRILL_URL"] + "/1/jobs.fifo", "MessageGroupId": "g", "MessageDeduplicationId": key, "MessageBody": text})),
    "ec2": ("/", {}, form({"Action": "RunInstances", "MinCount": 1, "MaxCount": 1, "ClientToken": key, "KeyName": text})),
    "ietf": ("/orders", header, json.dumps({"amount": amount})),
}[sys.argv[1]]


def send():
    request = urllib.request.Request(
        os.environ["DRILL_URL"] + path, body.encode(), {**headers, "Authorization": "Bearer " + os.environ["DRILL_API_KEY"]})
    for attempt in range(3):
        try:
            with urllib.request.urlopen(request, timeout=3) as response:
                response.read()
            return "confirmed"
        except urllib.error.HTTPError as error:
            if error.code in (400, 422):
                return "rejected"
        except (OSError, http.client.HTTPException):
            pass
        time.sleep(0.1 * 2**attempt)
    return "unknown"


print(json.dumps({"state": send()}))
