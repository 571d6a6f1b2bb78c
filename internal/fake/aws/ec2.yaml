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
  throttle: 503
  lag: 5m
kinds:
  instance:
    role: record
    matters:
      [ImageId, InstanceType, MinCount, MaxCount, SubnetId, Placement, KeyName, SecurityGroup, SecurityGroupId, NetworkInterface,
       BlockDeviceMapping, IamInstanceProfile, LaunchTemplate, InstanceMarketOptions, UserData]
    notes: [TagSpecification]
  termination: {role: record, undoes: {kind: instance, whole: true}, matters: [InstanceId]}
  tagging: {role: record, matters: [ResourceId], notes: [Tag]}
  address: {role: record, matters: [Domain, Address, PublicIpv4Pool, NetworkBorderGroup], notes: [TagSpecification]}
  association: {role: record, matters: [InstanceId, AllocationId, PublicIp, PrivateIpAddress], notes: [AllowReassociation]}
  disassociation: {role: record, undoes: {kind: association, whole: true}, matters: [AssociationId, AllocationId, PublicIp]}
  address_release: {role: record, undoes: {kind: address, whole: true}, matters: [AllocationId, PublicIp]}
documented:
  https://docs.aws.amazon.com/ec2/latest/devguide/ec2-api-idempotency.html: [key, missing, length, scope, replay]
  https://github.com/boto/botocore/blob/develop/botocore/data/_retry.json: [throttle]
assumed:
  - Tokens are also scoped by the region in the request's signature. Signatures are not checked, and a request may have none.
  - The code of a mismatch, `IdempotentParameterMismatch`, is documented, and so is that `DescribeInstances` is eventually consistent.
  - One `RunInstances` is one effect and launches at most 20 instances. They are `pending` in its answer and `running` from then on.
  - An instance has a private address, and a public one while it runs. Their host names end in `.test`. Its status checks pass at once.
  - An Elastic IP address takes no token, so each `AllocateAddress` makes another. It can be tagged, and associated with an instance but not with a network interface.
  - Throttling has the code `RequestLimitExceeded`.
