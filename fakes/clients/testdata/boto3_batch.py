"""Calls an sqs-fifo fake that throttles and then refuses an entry, and an ec2 fake that throttles."""
import sys

import boto3


def client(service, url):
    return boto3.client(service, endpoint_url=url, region_name="eu-west-1", aws_access_key_id="dummy", aws_secret_access_key="dummy")


sqs, queue = client("sqs", sys.argv[1]), sys.argv[1] + "/1/jobs.fifo"
entries = [{
    "Id": str(n), "MessageBody": f"body {n}", "MessageGroupId": "g", "MessageAttributes": {"n": {"DataType": "Number", "StringValue": str(n)}},
} for n in range(10)]
first = sqs.send_message_batch(QueueUrl=queue, Entries=entries)
assert first["ResponseMetadata"]["RetryAttempts"] == 1
assert [(e["Id"], e["SenderFault"]) for e in first["Failed"]] == [("9", False)]
again = sqs.send_message_batch(QueueUrl=queue, Entries=entries)
assert again["Successful"][:9] == first["Successful"] and "Failed" not in again
messages = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10)["Messages"]
assert [m["MessageAttributes"]["n"]["StringValue"] for m in messages] == [e["Id"] for e in entries]
assert sqs.list_queues()["QueueUrls"] == [queue]

assert client("ec2", sys.argv[2]).describe_instances()["ResponseMetadata"]["RetryAttempts"] == 1
