package aws

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"path"
	"slices"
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

// EC2 launches, tags, describes and terminates instances, by the query protocol.
var EC2 = &provider.Dialect{
	Name: "ec2",
	YAML: ec2YAML,
	Routes: []provider.Route{
		{Name: "RunInstances", Kind: "instance", Check: checkLaunch, Write: runInstances},
		{Name: "TerminateInstances", Kind: "termination", Write: terminateInstances},
		{Name: "CreateTags", Kind: "tagging", Write: createTags},
		{Name: "DescribeInstances", Kind: "instance", Read: describeInstances, Lists: true, Lags: true, LargestPage: largestEC2Page},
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
		for _, tags := range sent.Members("TagSpecification") {
			if tags.Text("ResourceType") == "instance" {
				setTags(instance, tags)
			}
		}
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
		item := maps.Clone(instance.Fields)
		var tags []fields.Map
		for _, pair := range nameValuePairs(item.Child("metadata")) {
			tags = append(tags, fields.Map{"key": pair["Name"], "value": pair["Value"]})
		}
		item["tagSet"], item["metadata"], item["region"], item["reservationId"] = fields.Map{"item": tags}, nil, nil, nil
		if state != nil {
			item["instanceState"] = state
		}
		items = append(items, item)
	}
	return fields.Map{"reservationId": instances[0].Fields["reservationId"], "ownerId": "123456789012", "instancesSet": fields.Map{"item": items}}
}

func instancesNamed(s *store.Store, r *provider.Request, param string) ([]*store.Object, *provider.Refusal) {
	var named []*store.Object
	for _, id := range r.Fields.Items(param) {
		instance := s.Find("instance", fields.Text(id))
		if instance == nil || instance.Fields["region"] != r.KeyScope {
			return nil, provider.Refusef(provider.NotFound, http.StatusBadRequest, "The instance ID '%s' does not exist", fields.Text(id))
		}
		named = append(named, instance)
	}
	return named, nil
}

func terminateInstances(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	named, missing := instancesNamed(s, r, "InstanceId")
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
		items = append(items, fields.Map{"instanceId": instance.ID, "previousState": before, "currentState": instanceState("terminated")})
	}
	done.Answer = func(r *provider.Request) provider.Reply {
		return ec2Reply(r, fields.Map{"instancesSet": fields.Map{"item": items}})
	}
	return done, nil
}

func createTags(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	named, missing := instancesNamed(s, r, "ResourceId")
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
	done.Answer = func(r *provider.Request) provider.Reply { return ec2Reply(r, fields.Map{"return": true}) }
	return done, nil
}

var instanceFilters = map[string]string{
	"client-token": "clientToken", "instance-id": "instanceId", "reservation-id": "reservationId", "image-id": "imageId",
	"instance-type": "instanceType", "instance-state-name": "instanceState.name", "instance-state-code": "instanceState.code",
	"availability-zone": "placement.availabilityZone", "subnet-id": "subnetId", "key-name": "keyName", "launch-time": "launchTime",
}

func describeInstances(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	found, refused := instancesNamed(s, r, "InstanceId")
	if refused != nil {
		return provider.Reply{}, refused
	}
	if found == nil {
		found = s.Where("instance", func(o *store.Object) bool { return o.Fields["region"] == r.KeyScope })
	}
	for _, filter := range r.Fields.Members("Filter") {
		name := filter.Text("Name")
		if instanceFilters[name] == "" && name != "tag-key" && !strings.HasPrefix(name, "tag:") {
			return provider.Reply{}, provider.Invalidf("The filter '%s' is invalid", name)
		}
		found = slices.DeleteFunc(found, func(o *store.Object) bool { return !passesFilter(o, name, filter.Items("Value")) })
	}
	size := len(found)
	if r.Fields.Has("MaxResults") {
		size = int(min(max(r.Fields.Number("MaxResults"), 1), largestEC2Page))
	}
	items, next, known := store.Page(found, r.Fields.Text("NextToken"), size)
	if !known {
		return provider.Reply{}, provider.Invalidf("The token is not one that this call gave out.").Coded("InvalidPaginationToken", "")
	}
	var reservations []fields.Map
	for len(items) > 0 {
		end := 1
		for end < len(items) && items[end].Fields["reservationId"] == items[0].Fields["reservationId"] {
			end++
		}
		reservations, items = append(reservations, reservationOf(items[:end], nil)), items[end:]
	}
	return ec2Reply(r, fields.Map{"reservationSet": fields.Map{"item": reservations}, "nextToken": fields.OrNull(next)}), nil
}

func passesFilter(instance *store.Object, name string, patterns []any) bool {
	tags := instance.Fields.Child("metadata")
	var values []string
	switch tag, isTag := strings.CutPrefix(name, "tag:"); {
	case name == "tag-key":
		values = slices.Collect(maps.Keys(tags))
	case !isTag:
		values = []string{instance.Fields.Text(instanceFilters[name])}
	case tags[tag] != nil:
		values = []string{fields.Text(tags[tag])}
	}
	return slices.ContainsFunc(patterns, func(pattern any) bool {
		return slices.ContainsFunc(values, func(value string) bool {
			wild, _ := path.Match(fields.Text(pattern), value)
			return wild || value == pattern
		})
	})
}
