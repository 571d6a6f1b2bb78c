"""Calls an sqs-fifo fake, an ec2 fake, and an sqs-fifo fake that declines and then throttles."""
import hashlib
import sys

import boto3
from botocore.exceptions import ClientError


def client(service, url):
    return boto3.client(service, endpoint_url=url, region_name="eu-west-1", aws_access_key_id="dummy", aws_secret_access_key="dummy")


def error_of(call, *args):
    try:
        call(*args)
    except ClientError as error:
        return error.response["Error"]["Code"]


def send(body):
    return sqs.send_message(
        QueueUrl=queue, MessageBody=body, MessageGroupId="g", MessageDeduplicationId="k",
        MessageAttributes={"op": {"DataType": "String", "StringValue": "1"}})


def launch(image):
    return ec2.run_instances(ImageId=image, MinCount=2, MaxCount=2, ClientToken="k")


sqs = client("sqs", sys.argv[1])
queue = sqs.create_queue(QueueName="jobs.fifo")["QueueUrl"]
first, other = send("héllo <&>"), send("other")
assert other["MessageId"] == first["MessageId"]
assert other["MD5OfMessageBody"] == hashlib.md5(b"other").hexdigest()
assert other["MD5OfMessageAttributes"] == hashlib.md5(b"\0\0\0\2op\0\0\0\6String\1\0\0\0\1" b"1").hexdigest()
[message] = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10)["Messages"]
assert message["Body"] == "héllo <&>" and message["MessageAttributes"]["op"]["StringValue"] == "1"
sqs.delete_message(QueueUrl=queue, ReceiptHandle=message["ReceiptHandle"])
assert sqs.get_queue_attributes(QueueUrl=queue)["Attributes"]["ApproximateNumberOfMessages"] == "0"

ec2 = client("ec2", sys.argv[2])
first = launch("ami-1")
assert launch("ami-1")["ReservationId"] == first["ReservationId"]
assert error_of(launch, "ami-2") == "IdempotentParameterMismatch"
ec2.create_tags(Resources=[first["Instances"][1]["InstanceId"]], Tags=[{"Key": "op", "Value": "1"}])
for name, value, count in ("client-token", "k", 2), ("client-token", "j", 0), ("tag:op", "1", 1):
    found = ec2.describe_instances(Filters=[{"Name": name, "Values": [value]}])["Reservations"]
    assert sum(len(reservation["Instances"]) for reservation in found) == count, (name, found)

sqs = client("sqs", sys.argv[3])
assert error_of(send, "hello") == "KmsDisabled"
assert send("hello")["ResponseMetadata"]["RetryAttempts"] == 1
