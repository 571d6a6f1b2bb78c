// Package ec2 is apart from the other clients because its SDK takes minutes to compile.
package ec2

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func newClient(url string) *ec2.Client {
	return ec2.New(ec2.Options{
		Region: "eu-west-1", BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", ""),
		Retryer: retry.AddWithMaxAttempts(retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond), 4),
	})
}

func launch(token *string, image string) *ec2.RunInstancesInput {
	return &ec2.RunInstancesInput{
		ClientToken: token, ImageId: &image, MinCount: new(int32(7)), MaxCount: new(int32(7)),
		TagSpecifications: []types.TagSpecification{{ResourceType: "instance", Tags: []types.Tag{{Key: new("op"), Value: new("1")}}}},
	}
}

func TestATokenLaunchesOnceAndFindsItsInstances(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "ec2")
	client := newClient(url)

	first, err := client.RunInstances(ctx, launch(new("k"), "ami-1"))
	g.Expect(first, err).To(HaveField("Instances", HaveEach(HaveField("State.Name", types.InstanceStateNamePending))))
	g.Expect(client.RunInstances(ctx, launch(new("k"), "ami-1"))).To(HaveField("ReservationId", first.ReservationId))
	g.Expect(client.RunInstances(ctx, launch(new("k"), "ami-2"))).Error().To(MatchError(ContainSubstring("IdempotentParameterMismatch")))
	g.Expect(client.RunInstances(ctx, launch(new("j"), "ami-1"))).NotTo(HaveField("ReservationId", first.ReservationId))
	g.Expect(fake.Effects()).To(HaveLen(2))

	var found []types.Instance
	pages := ec2.NewDescribeInstancesPaginator(client, &ec2.DescribeInstancesInput{
		MaxResults: new(int32(5)), Filters: []types.Filter{{Name: new("client-token"), Values: []string{"k"}}},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		g.Expect(page, err).To(HaveField("Reservations", HaveLen(1)))
		found = append(found, page.Reservations[0].Instances...)
	}
	g.Expect(found).To(And(HaveLen(7), HaveEach(HaveField("Tags", ConsistOf(HaveField("Value", new("1")))))))
}

func TestTheSDKsOwnTokenOutlastsItsRetries(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	client := newClient(serve.Faulty(t, "ec2", serve.Decline, serve.Throttle, serve.Outage, serve.Fail))
	g.Expect(client.RunInstances(ctx, launch(nil, "ami-1"))).Error().To(MatchError(ContainSubstring("InstanceLimitExceeded")))
	g.Expect(client.RunInstances(ctx, launch(nil, "ami-1"))).To(HaveField("Instances", HaveLen(7)))
	g.Expect(client.DescribeInstances(ctx, nil)).To(HaveField("Reservations", HaveLen(1)))
}

func TestStatusChecksAndAddresses(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "ec2")
	client := newClient(url)
	launched, err := client.RunInstances(ctx, launch(nil, "ami-1"))
	g.Expect(launched, err).To(HaveField("Instances", HaveEach(HaveField("PrivateIpAddress", HaveValue(HavePrefix("172.31."))))))
	id := launched.Instances[0].InstanceId
	status := &ec2.DescribeInstanceStatusInput{InstanceIds: []string{*id}}
	g.Expect(ec2.NewInstanceStatusOkWaiter(client).Wait(ctx, status, time.Minute)).To(Succeed())

	address, err := client.AllocateAddress(ctx, nil)
	g.Expect(client.AllocateAddress(ctx, nil)).NotTo(HaveField("PublicIp", address.PublicIp), "%v", err)
	g.Expect(client.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{*address.AllocationId}, Tags: []types.Tag{{Key: new("op"), Value: new("1")}}})).Error().To(Succeed())
	for range 2 {
		g.Expect(client.AssociateAddress(ctx, &ec2.AssociateAddressInput{AllocationId: address.AllocationId, InstanceId: id})).Error().To(Succeed())
	}
	g.Expect(fake.Effects()).To(HaveLen(5))
	tagged := &ec2.DescribeAddressesInput{Filters: []types.Filter{{Name: new("tag:op"), Values: []string{"1"}}}}
	g.Expect(client.DescribeAddresses(ctx, tagged)).To(HaveField("Addresses", ConsistOf(HaveField("InstanceId", id))))
	described, err := client.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{*id}})
	g.Expect(described, err).To(HaveField("Reservations", ConsistOf(HaveField("Instances", ConsistOf(HaveField("PublicIpAddress", address.PublicIp))))))

	g.Expect(client.DisassociateAddress(ctx, &ec2.DisassociateAddressInput{PublicIp: address.PublicIp})).Error().To(Succeed())
	g.Expect(client.DescribeAddresses(ctx, tagged)).To(HaveField("Addresses", ConsistOf(HaveField("InstanceId", BeNil()))))
	g.Expect(client.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: address.AllocationId})).Error().To(Succeed())
	g.Expect(client.DescribeAddresses(ctx, tagged)).To(HaveField("Addresses", BeEmpty()))
	g.Expect(client.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{*id}})).Error().To(Succeed())
	g.Expect(client.DescribeInstanceStatus(ctx, status)).To(HaveField("InstanceStatuses", BeEmpty()))
}
