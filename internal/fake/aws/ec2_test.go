package aws_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestEC2TokensAreScopedByRegionAndZone(t *testing.T) {
	g := faketest.New(t, "ec2")
	launch := func(region, more string) faketest.Exchange {
		return g.Do("POST /", "Action=RunInstances&MinCount=1&MaxCount=2&ClientToken=k"+more,
			"Authorization", "AWS4-HMAC-SHA256 Credential=x/20300102/"+region+"/ec2/aws4_request")
	}
	first := launch("us-east-1", "").Is(history.Committed, 200).Says("<name>pending</name>")
	faketest.Equal(t, "a reservation and two instances", len(first.Effect.Aliases), 3)
	launch("eu-west-1", "").Is(history.Committed, 200)
	launch("us-east-1", "&Placement.AvailabilityZone=us-east-1b").Is(history.Committed, 200)

	g.Do("POST /", "Action=TerminateInstances&InstanceId.1="+first.Effect.ID).Is(history.Committed, 200)
	g.Do("POST /", "Action=TerminateInstances&InstanceId.1="+first.Effect.ID).Is(history.Unchanged, 200)
	launch("us-east-1", "").Is(history.Replayed, 200).Says("<name>terminated</name>")
	g.Lagging(faketest.Ask("POST /", "Action=DescribeInstances&InstanceId.1="+first.Effect.ID)).Is(history.Stale, 400).Says("InvalidInstanceID.NotFound")
}

func TestEC2RefusesATokenOnAnAddressAndFiltersThatItLacks(t *testing.T) {
	g := faketest.New(t, "ec2")
	g.Do("POST /", "Action=AllocateAddress&ClientToken=k").Is(history.Invalid, 400).Says("UnknownParameter")
	for _, action := range []string{"DescribeAddresses", "DescribeInstanceStatus"} {
		g.Do("POST /", "Action="+action+"&Filter.1.Name=event.code&Filter.1.Value.1=x").Is(history.Invalid, 400).Says("event.code")
	}
}
