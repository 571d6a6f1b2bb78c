package aws

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// newIP returns an address under a prefix of two numbers.
func newIP(s *store.Store, prefix string) string {
	n := s.NewNumber()
	return fmt.Sprintf("%s.%d.%d", prefix, n/250%250, n%250+4)
}

// publicPrefix is set aside for benchmarks, so that a target which connects to an address reaches nobody.
const publicPrefix = "198.18"

func addressInstance(s *store.Store, instance *store.Object) {
	private := newIP(s, "172.31")
	instance.Fields["privateIpAddress"] = private
	instance.Fields["privateDnsName"] = "ip-" + strings.ReplaceAll(private, ".", "-") + ".ec2.test"
	setPublicIP(instance, newIP(s, publicPrefix))
}

func setPublicIP(instance *store.Object, ip string) {
	instance.Fields["ipAddress"], instance.Fields["dnsName"] = ip, "ec2-"+strings.ReplaceAll(ip, ".", "-")+".compute.test"
}

// checkNoToken keeps a token from protecting a call that has none at EC2.
func checkNoToken(r *provider.Request) *provider.Refusal {
	if r.Key != "" {
		return provider.Invalidf("The parameter ClientToken is not recognized").Coded("UnknownParameter", "")
	}
	return nil
}

func allocateAddress(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	id, ip := s.NewID("eipalloc-", 17), newIP(s, publicPrefix)
	address := s.Add("address", id, fields.Map{"allocationId": id, "publicIp": ip, "domain": "vpc", "region": r.KeyScope, "metadata": fields.Map{}})
	tagNew(address, "elastic-ip", r.Fields)
	done := provider.Created(address, func(r *provider.Request) provider.Reply {
		return ec2Reply(r, fields.Map{"allocationId": id, "publicIp": ip, "domain": "vpc"})
	})
	done.Effect.Aliases = []string{ip}
	return done, nil
}

// findAddress finds one by its allocationId, publicIp or associationId.
func findAddress(s *store.Store, r *provider.Request, field, value string) (*store.Object, *provider.Refusal) {
	found := s.Where("address", func(o *store.Object) bool {
		return o.Fields["region"] == r.KeyScope && value != "" && o.Fields.Text(field) == value
	})
	if len(found) == 0 {
		code := map[string]string{"allocationId": "InvalidAllocationID", "publicIp": "InvalidAddress", "associationId": "InvalidAssociationID"}[field]
		return nil, provider.Refusef(provider.NotFound, http.StatusBadRequest, "The %s '%s' does not exist", field, value).Coded(code+".NotFound", "")
	}
	return found[0], nil
}

func addressNamed(s *store.Store, r *provider.Request) (*store.Object, *provider.Refusal) {
	switch {
	case r.Fields.Has("AssociationId"):
		return findAddress(s, r, "associationId", r.Fields.Text("AssociationId"))
	case r.Fields.Has("PublicIp"):
		return findAddress(s, r, "publicIp", r.Fields.Text("PublicIp"))
	}
	return findAddress(s, r, "allocationId", r.Fields.Text("AllocationId"))
}

func associateAddress(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	if refused := require(r, "InstanceId"); refused != nil {
		return provider.Change{}, refused
	}
	address, refused := addressNamed(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	instance, refused := findInstance(s, r, r.Fields.Text("InstanceId"))
	if refused != nil {
		return provider.Change{}, refused
	}
	var done provider.Change
	if holder := address.Fields.Text("instanceId"); holder != instance.ID {
		if holder != "" && r.Fields.Text("AllowReassociation") == "false" {
			return done, provider.Invalidf("The address is already associated with %s", holder).Coded("Resource.AlreadyAssociated", "")
		}
		detach(s, address)
		detachFrom(s, instance)
		address.Fields["instanceId"], address.Fields["associationId"] = instance.ID, s.NewID("eipassoc-", 17)
		setPublicIP(instance, address.Fields.Text("publicIp"))
		done = provider.Updated(address, nil)
		done.Effect.Aliases = []string{address.Fields.Text("associationId")}
	}
	association := address.Fields.Text("associationId")
	done.Answer = func(r *provider.Request) provider.Reply { return ec2Reply(r, fields.Map{"associationId": association}) }
	return done, nil
}

// detach gives the instance that holds an address, if one does, an ordinary one in its place.
func detach(s *store.Store, address *store.Object) {
	if holder := s.Find("instance", address.Fields.Text("instanceId")); holder != nil {
		setPublicIP(holder, newIP(s, publicPrefix))
	}
	address.Fields["instanceId"], address.Fields["associationId"] = nil, nil
}

func detachFrom(s *store.Store, instance *store.Object) {
	for _, address := range s.Where("address", func(o *store.Object) bool { return o.Fields.Text("instanceId") == instance.ID }) {
		detach(s, address)
	}
}

func disassociateAddress(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	address, refused := addressNamed(s, r)
	if refused != nil || !address.Fields.Has("instanceId") {
		return provider.Change{Answer: answerTrue}, refused
	}
	detach(s, address)
	return provider.Updated(address, answerTrue), nil
}

func releaseAddress(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	address, refused := addressNamed(s, r)
	if refused != nil {
		return provider.Change{}, refused
	}
	detach(s, address)
	s.Delete(address)
	return provider.Updated(address, answerTrue), nil
}

var addressFilters = map[string]string{
	"allocation-id": "allocationId", "association-id": "associationId", "domain": "domain", "instance-id": "instanceId", "public-ip": "publicIp",
}

func describeAddresses(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	var found []*store.Object
	for _, by := range [][2]string{{"AllocationId", "allocationId"}, {"PublicIp", "publicIp"}} {
		for _, value := range r.Fields.Items(by[0]) {
			address, refused := findAddress(s, r, by[1], fields.Text(value))
			if refused != nil {
				return provider.Reply{}, refused
			}
			if !slices.Contains(found, address) {
				found = append(found, address)
			}
		}
	}
	if found == nil {
		found = inRegion(s, r, "address")
	}
	found, refused := filtered(found, r, addressFilters)
	if refused != nil {
		return provider.Reply{}, refused
	}
	var items []fields.Map
	for _, address := range found {
		items = append(items, withTags(address))
	}
	return ec2Reply(r, fields.Map{"addressesSet": fields.Map{"item": items}}), nil
}
