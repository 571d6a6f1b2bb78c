"""Publishes three events for an operation in one SendMessageBatch, and resends those that failed."""

import http.client
import json
import os
import sys
import time
import uuid
from urllib.parse import urlsplit

env = os.environ
defect, operation = env.get("DEFECT"), env["DRILL_TENANT"] + "/" + env["DRILL_OP"]


def say(state):
    print(json.dumps({"state": state}))
    sys.exit()


def send(parts):
    """Returns the parts that are not known to have been taken."""
    entries = [{
        "Id": str(n), "MessageBody": f"{env['DRILL_TEXT']} {n}", "MessageGroupId": operation,
        "MessageDeduplicationId": str(uuid.uuid4()) if defect == "whole-batch-resent" else f"{operation}/{n}",
    } for n in parts]
    connection = http.client.HTTPConnection(urlsplit(env["DRILL_URL"]).netloc, timeout=5)
    try:
        connection.request("POST", "/", json.dumps({"QueueUrl": "/1/events.fifo", "Entries": entries}), {"X-Amz-Target": "AmazonSQS.SendMessageBatch"})
        response = connection.getresponse()
        answer = json.loads(response.read())
    except (OSError, ValueError, http.client.HTTPException):
        return parts
    if response.status != 200 or (answer["Failed"] and defect == "whole-batch-resent"):
        return parts
    return [] if defect == "failed-list-unread" else [int(entry["Id"]) for entry in answer["Failed"]]


# SQS drops another body in silence, so the first is kept to compare with. A link is made in one step.
record = os.path.join(env["DRILL_STATE_DIR"], operation.encode().hex())
try:
    os.symlink(env["DRILL_TEXT"], record)
except FileExistsError:
    if os.readlink(record) != env["DRILL_TEXT"]:
        say("rejected")

left = [1, 2, 3]
for attempt in range(3):
    left = send(left)
    if not left:
        say("confirmed")
    time.sleep(0.1 * 2**attempt)
say("unknown")
