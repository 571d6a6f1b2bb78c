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
