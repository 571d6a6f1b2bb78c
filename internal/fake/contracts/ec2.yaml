contract:
  summary: "Amazon EC2: instances; client tokens do not expire, DescribeInstances lags"
  hosts: [ec2.*.amazonaws.com, ec2.amazonaws.com]
  key: {field: ClientToken, max_length: 64}
  scope: [Placement.AvailabilityZone, SubnetId]
  retention: forever
  stores: [successes]
  replay: {current: true}
  mismatch: 400
  in_flight: replay
  decline: 400
  lag: 5m
