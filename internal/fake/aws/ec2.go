package aws

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const (
	largestEC2Page = 1000
	largestLaunch  = 20
)

//go:embed ec2.yaml
var ec2YAML string

// EC2 launches, tags, describes and terminates instances, and gives them addresses, by the query protocol.
var EC2 = &provider.Dialect{
	Name: "ec2",
	YAML: ec2YAML,
	Routes: []provider.Route{
		{Name: "RunInstances", Kind: "instance", Check: checkLaunch, Write: runInstances},
		{Name: "TerminateInstances", Kind: "termination", Write: terminateInstances},
		{Name: "CreateTags", Kind: "tagging", Write: createTags},
		{Name: "DescribeInstances", Kind: "instance", Read: describeInstances, Lists: true, Lags: true, LargestPage: largestEC2Page},
		{Name: "DescribeInstanceStatus", Kind: "instance", Read: describeInstanceStatus, Lags: true, LargestPage: largestEC2Page},
		{Name: "AllocateAddress", Kind: "address", Check: checkNoToken, Write: allocateAddress},
		{Name: "AssociateAddress", Kind: "association", Write: associateAddress},
		{Name: "DisassociateAddress", Kind: "disassociation", Write: disassociateAddress},
		{Name: "ReleaseAddress", Kind: "address_release", Write: releaseAddress},
		{Name: "DescribeAddresses", Kind: "address", Read: describeAddresses, Lists: true, Lags: true},
	},
	ByAction: true,
	Decode: func(r *provider.Request) *provider.Refusal {
		r.KeyScope = regionOf(r)
		return decodeQuery(r)
	},
	Refuse: func(r *provider.Request, f provider.Refusal) provider.Reply {
		f = asAWSError(r, f, ec2Codes)
		return xmlReply(f.Status, "Response", fields.Map{
			"Errors": fields.Map{"Error": fields.Map{"Code": f.Code, "Message": f.Message}}, "RequestID": requestID(r),
		})
	},
	AddHeaders: addHeaders,
}

var ec2Codes = map[provider.Reason]string{
	provider.Unrouted: "InvalidAction", provider.NotFound: "InvalidInstanceID.NotFound", provider.Mismatch: "IdempotentParameterMismatch",
	provider.InFlight: "ConcurrentOperation", provider.Declined: "InstanceLimitExceeded", provider.Throttled: "RequestLimitExceeded",
	provider.Unavailable: "Unavailable", provider.ServerError: "InternalError",
}

var instanceStates = map[string]int64{"pending": 0, "running": 16, "terminated": 48}

func instanceState(name string) fields.Map {
	return fields.Map{"code": instanceStates[name], "name": name}
}

func ec2Reply(r *provider.Request, content fields.Map) provider.Reply {
	content["requestId"] = requestID(r)
	return xmlReply(http.StatusOK, r.Action+"Response", content)
}

func checkLaunch(r *provider.Request) *provider.Refusal {
	if refused := require(r, "MinCount", "MaxCount"); refused != nil {
		return refused
	}
	switch least := r.Fields.Number("MinCount"); {
	case least < 1 || r.Fields.Number("MaxCount") < least:
		return provider.Invalidf("MinCount must be at least 1, and MaxCount at least MinCount.")
	case least > largestLaunch:
		return provider.Invalidf("You cannot launch more than %d instances at once.", largestLaunch).Coded("InstanceLimitExceeded", "")
	}
	return nil
}

// runInstances is one effect, however many instances it launches.
func runInstances(s *store.Store, first *provider.Request) (provider.Change, *provider.Refusal) {
	sent, reservation := first.Fields, s.NewID("r-", 17)
	var launched []*store.Object
	aliases := []string{reservation}
	for range min(sent.Number("MaxCount"), largestLaunch) {
		id := s.NewID("i-", 17)
		instance := s.Add("instance", id, fields.Map{
			"instanceId": id, "reservationId": reservation, "region": first.KeyScope, "clientToken": sent.Text("ClientToken"),
			"imageId": sent.Text("ImageId"), "instanceType": cmp.Or(sent.Text("InstanceType"), "m1.small"),
			"subnetId": fields.OrNull(sent.Text("SubnetId")), "keyName": fields.OrNull(sent.Text("KeyName")),
			"placement":  fields.Map{"availabilityZone": cmp.Or(sent.Text("Placement.AvailabilityZone"), first.KeyScope+"a")},
			"launchTime": s.Now().UTC().Format(provider.MillisecondTime), "instanceState": instanceState("running"), "metadata": fields.Map{},
		})
		tagNew(instance, "instance", sent)
		addressInstance(s, instance)
		launched, aliases = append(launched, instance), append(aliases, id)
	}
	done := provider.Created(launched[0], func(r *provider.Request) provider.Reply {
		if r == first {
			return ec2Reply(r, reservationOf(launched, instanceState("pending")))
		}
		return ec2Reply(r, reservationOf(launched, nil))
	})
	done.Effect.Aliases = aliases
	return done, nil
}

func tagNew(o *store.Object, resourceType string, sent fields.Map) {
	for _, tags := range sent.Members("TagSpecification") {
		if tags.Text("ResourceType") == resourceType {
			setTags(o, tags)
		}
	}
}

// withTags shows an instance or an address, with its tags as EC2 lists them.
func withTags(o *store.Object) fields.Map {
	item := maps.Clone(o.Fields)
	var tags []fields.Map
	for _, pair := range nameValuePairs(item.Child("metadata")) {
		tags = append(tags, fields.Map{"key": pair["Name"], "value": pair["Value"]})
	}
	item["tagSet"], item["metadata"], item["region"], item["reservationId"] = fields.Map{"item": tags}, nil, nil, nil
	return item
}

// setTags keeps tags as metadata, whose names a crowd shares and whose values it does not.
func setTags(instance *store.Object, sent fields.Map) (changed bool) {
	tags := instance.Fields.Child("metadata")
	for _, tag := range sent.Members("Tag") {
		changed = changed || tags[tag.Text("Key")] != tag.Text("Value")
		tags[tag.Text("Key")] = tag.Text("Value")
	}
	return changed
}

// reservationOf shows instances that were launched together, in the given state or else their own.
func reservationOf(instances []*store.Object, state fields.Map) fields.Map {
	var items []fields.Map
	for _, instance := range instances {
		item := withTags(instance)
		if state != nil {
			item["instanceState"] = state
		}
		if item.Text("instanceState.name") != "running" {
			item["ipAddress"], item["dnsName"] = nil, ""
		}
		items = append(items, item)
	}
	return fields.Map{"reservationId": instances[0].Fields["reservationId"], "ownerId": "123456789012", "instancesSet": fields.Map{"item": items}}
}

func findInstance(s *store.Store, r *provider.Request, id string) (*store.Object, *provider.Refusal) {
	instance := s.Find("instance", id)
	if instance == nil || instance.Fields["region"] != r.KeyScope {
		return nil, provider.Refusef(provider.NotFound, http.StatusBadRequest, "The instance ID '%s' does not exist", id)
	}
	return instance, nil
}

func instancesNamed(s *store.Store, r *provider.Request) ([]*store.Object, *provider.Refusal) {
	return findEach(r.Fields.Items("InstanceId"), func(id string) (*store.Object, *provider.Refusal) { return findInstance(s, r, id) })
}

func findEach(ids []any, find func(id string) (*store.Object, *provider.Refusal)) (found []*store.Object, _ *provider.Refusal) {
	for _, id := range ids {
		o, refused := find(fields.Text(id))
		if refused != nil {
			return nil, refused
		}
		found = append(found, o)
	}
	return found, nil
}

func answerTrue(r *provider.Request) provider.Reply { return ec2Reply(r, fields.Map{"return": true}) }

func terminateInstances(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	named, missing := instancesNamed(s, r)
	if refused := cmp.Or(missing, require(r, "InstanceId")); refused != nil {
		return provider.Change{}, refused
	}
	var done provider.Change
	var items []fields.Map
	for _, instance := range named {
		before := instance.Fields.Child("instanceState")
		if before.Text("name") != "terminated" && done.Object == nil {
			done = provider.Updated(instance, nil)
		}
		instance.Fields["instanceState"] = instanceState("terminated")
		detachFrom(s, instance)
		items = append(items, fields.Map{"instanceId": instance.ID, "previousState": before, "currentState": instanceState("terminated")})
	}
	done.Answer = func(r *provider.Request) provider.Reply {
		return ec2Reply(r, fields.Map{"instancesSet": fields.Map{"item": items}})
	}
	return done, nil
}

func createTags(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	named, missing := findEach(r.Fields.Items("ResourceId"), func(id string) (*store.Object, *provider.Refusal) {
		if strings.HasPrefix(id, "eipalloc-") {
			return findAddress(s, r, "allocationId", id)
		}
		return findInstance(s, r, id)
	})
	if refused := cmp.Or(missing, require(r, "ResourceId", "Tag")); refused != nil {
		return provider.Change{}, refused
	}
	var done provider.Change
	for _, instance := range named {
		changed := setTags(instance, r.Fields)
		if changed && done.Object == nil {
			done = provider.Updated(instance, nil)
		}
	}
	done.Answer = answerTrue
	return done, nil
}
