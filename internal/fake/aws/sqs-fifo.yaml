contract:
  summary: "Amazon SQS FIFO queues: messages; ids last 5m, and another body is acknowledged and dropped"
  hosts: [sqs.*.amazonaws.com, queue.amazonaws.com, "*.queue.amazonaws.com"]
  key: {field: MessageDeduplicationId, max_length: 128, from_content: true}
  scope: [QueueUrl]
  retention: 5m
  stores: [successes]
  replay: {current: true}
  mismatch: replay
  in_flight: replay
  decline: 400
  throttle: 403
kinds:
  message: {role: notice, matters: [QueueUrl, MessageGroupId], notes: [MessageAttributes, MessageSystemAttributes, MessageSystemAttribute]}
  message_deletion: {role: record, matters: [QueueUrl, ReceiptHandle]}
documented:
  https://github.com/aws/aws-sdk-go-v2/tree/main/service/sqs: [key, length, scope, retention, mismatch]
  https://github.com/boto/botocore/blob/develop/botocore/data/_retry.json: [throttle]
assumed:
  - "Every queue exists and is a FIFO queue with content-based deduplication. For one without, write `{like: sqs-fifo, key: {required: true}}`."
  - "For deduplication by message group, write `{like: sqs-fifo, scope: [QueueUrl, MessageGroupId]}`. Only the path of `QueueUrl` counts."
  - A repeat gets the first message's id with the checksum of its own body, and does not extend the five minutes.
  - The JSON and the query protocol both work. Signatures are not checked, and a request may have none. Throttling has the code `RequestThrottled`.
  - "Each of the up to ten entries of `SendMessageBatch` has its own key. One that `partial-batch` refuses is under `Failed`, as an `InternalError`. An invalid one fails the whole batch."
  - "`ListQueues` shows the queues that hold a message, or else one named after the prefix. `ReceiveMessage` neither waits nor hides what it has shown."
