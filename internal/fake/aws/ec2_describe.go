package aws

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// The filters of each call, with the fields that they read.
var (
	instanceFilters = map[string]string{
		"client-token": "clientToken", "instance-id": "instanceId", "reservation-id": "reservationId", "image-id": "imageId",
		"instance-type": "instanceType", "instance-state-name": "instanceState.name", "instance-state-code": "instanceState.code",
		"availability-zone": "placement.availabilityZone", "subnet-id": "subnetId", "key-name": "keyName", "launch-time": "launchTime",
		"private-ip-address": "privateIpAddress", "private-dns-name": "privateDnsName", "ip-address": "ipAddress", "dns-name": "dnsName",
	}
	statusFilters = map[string]string{
		"availability-zone": "availabilityZone", "instance-state-name": "instanceState.name", "instance-state-code": "instanceState.code",
		"instance-status.status": "instanceStatus.status", "system-status.status": "systemStatus.status",
	}
)

func describeInstances(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	found, refused := instancesAskedFor(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	items, next, refused := filteredPage(found, r, instanceFilters)
	if refused != nil {
		return provider.Reply{}, refused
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

// describeInstanceStatus shows only the instances that run, unless it is asked for all.
func describeInstanceStatus(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	found, refused := instancesAskedFor(s, r)
	if refused != nil {
		return provider.Reply{}, refused
	}
	var statuses []*store.Object
	for _, instance := range found {
		checks := fields.Map{"status": "ok", "details": fields.Map{"item": fields.Map{"name": "reachability", "status": "passed"}}}
		if instance.Fields.Text("instanceState.name") != "running" {
			if !r.Fields.Flag("IncludeAllInstances") {
				continue
			}
			checks = fields.Map{"status": "not-applicable"}
		}
		statuses = append(statuses, &store.Object{ID: instance.ID, Fields: fields.Map{
			"instanceId": instance.ID, "availabilityZone": instance.Fields.Text("placement.availabilityZone"),
			"instanceState": instance.Fields["instanceState"], "instanceStatus": checks, "systemStatus": checks,
		}})
	}
	statuses, next, refused := filteredPage(statuses, r, statusFilters)
	if refused != nil {
		return provider.Reply{}, refused
	}
	var items []fields.Map
	for _, status := range statuses {
		items = append(items, status.Fields)
	}
	return ec2Reply(r, fields.Map{"instanceStatusSet": fields.Map{"item": items}, "nextToken": fields.OrNull(next)}), nil
}

func instancesAskedFor(s *store.Store, r *provider.Request) ([]*store.Object, *provider.Refusal) {
	if r.Fields.Has("InstanceId") {
		return instancesNamed(s, r)
	}
	return inRegion(s, r, "instance"), nil
}

func inRegion(s *store.Store, r *provider.Request, kind string) []*store.Object {
	return s.Where(kind, func(o *store.Object) bool { return o.Fields["region"] == r.KeyScope })
}

func filteredPage(found []*store.Object, r *provider.Request, filters map[string]string) (items []*store.Object, next string, _ *provider.Refusal) {
	found, refused := filtered(found, r, filters)
	if refused != nil {
		return nil, "", refused
	}
	size := len(found)
	if r.Fields.Has("MaxResults") {
		size = int(min(max(r.Fields.Number("MaxResults"), 1), largestEC2Page))
	}
	items, next, known := store.Page(found, r.Fields.Text("NextToken"), size)
	if !known {
		return nil, "", provider.Invalidf("The token is not one that this call gave out.").Coded("InvalidPaginationToken", "")
	}
	return items, next, nil
}

func filtered(found []*store.Object, r *provider.Request, filters map[string]string) ([]*store.Object, *provider.Refusal) {
	for _, filter := range r.Fields.Members("Filter") {
		name := filter.Text("Name")
		onTags := r.Action != "DescribeInstanceStatus" && (name == "tag-key" || strings.HasPrefix(name, "tag:"))
		if filters[name] == "" && !onTags {
			return nil, provider.Invalidf("The filter '%s' is invalid", name)
		}
		found = slices.DeleteFunc(found, func(o *store.Object) bool { return !anyMatches(filter.Items("Value"), valuesOf(o, name, filters)) })
	}
	return found, nil
}

func valuesOf(o *store.Object, filter string, filters map[string]string) []string {
	tags := o.Fields.Child("metadata")
	switch tag, isTag := strings.CutPrefix(filter, "tag:"); {
	case filter == "tag-key":
		return slices.Collect(maps.Keys(tags))
	case !isTag:
		return []string{o.Fields.Text(filters[filter])}
	case tags[tag] != nil:
		return []string{fields.Text(tags[tag])}
	}
	return nil
}

func anyMatches(patterns []any, values []string) bool {
	return slices.ContainsFunc(patterns, func(pattern any) bool {
		return slices.ContainsFunc(values, func(value string) bool {
			wild, _ := path.Match(fields.Text(pattern), value)
			return wild || value == pattern
		})
	})
}
