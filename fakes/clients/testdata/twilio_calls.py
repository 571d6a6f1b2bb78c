"""Calls a twilio fake, then one that declines and throttles, in that order."""
import datetime
import sys
import unittest

from twilio.base.exceptions import TwilioRestException
from twilio.rest import Client

client = Client("ACdummy", "dummy")
client.api.base_url = sys.argv[1]


def send(body, to="+15550101"):
    return client.messages.create(to=to, from_="+15550100", body=body)


def refusal(call, *args):
    with unittest.TestCase().assertRaises(TwilioRestException) as caught:
        call(*args)
    return caught.exception.status, caught.exception.code


began = datetime.datetime.now(datetime.timezone.utc)
first = send("héllo")
assert first.sid.startswith("SM") and first.status == "queued" and first.date_sent is None
send("again")
send("another", to="+15550102")
assert client.messages(first.sid).fetch().date_sent == first.date_created
assert [m.body for m in client.messages.list(to="+15550101", date_sent_after=began, page_size=1)] == ["again", "héllo"]
assert client.messages.list(date_sent_before=began - datetime.timedelta(hours=1)) == []
assert client.api.accounts("ACdummy").fetch().status == "active"
assert refusal(client.messages("SMnone").fetch) == (404, 20404)

client.api.base_url = sys.argv[2]
assert refusal(send, "a") == (400, 21610)
assert refusal(send, "a") == (429, 20429)
