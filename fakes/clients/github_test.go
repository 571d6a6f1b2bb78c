package clients

import (
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func githubClient(t *testing.T, url string) *github.Client {
	t.Helper()
	client, err := github.NewClient(github.WithURLs(new(url+"/"), new(url+"/")), github.WithAuthToken("dummy"))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestGitHubFindsAnIssueAndItsComment(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "github")
	client, began := githubClient(t, url), time.Now()
	issue, _, err := client.Issues.Create(ctx, "o", "r", github.CreateIssueRequest{
		Title: "a", Body: new("<!-- op-1 -->"), Labels: []string{"bug"}, Assignees: []string{"ann"}, Milestone: new(1),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(client.Issues.Create(ctx, "o", "r", github.CreateIssueRequest{Title: "b", Labels: []string{"bug"}})).Error().NotTo(HaveOccurred())

	asked := &github.IssueListByRepoOptions{Labels: []string{"bug"}, Since: began, ListOptions: github.ListOptions{PerPage: 1}}
	_, response, err := client.Issues.ListByRepo(ctx, "o", "r", asked)
	g.Expect(err).NotTo(HaveOccurred())
	asked.ListOptions.Page = response.NextPage
	listed, response, err := client.Issues.ListByRepo(ctx, "o", "r", asked)
	g.Expect(listed, err).To(ConsistOf(issue))
	g.Expect(response.NextPage).To(BeZero())
	found, _, err := client.Search.Issues(ctx, `repo:o/r is:issue in:body "op-1"`, nil)
	g.Expect(found, err).To(HaveField("Issues", ConsistOf(issue)))

	comment, _, err := client.Issues.CreateComment(ctx, "o", "r", issue.GetNumber(), github.IssueCommentRequest{Body: "c"})
	g.Expect(err).NotTo(HaveOccurred())
	comments, _, err := client.Issues.ListComments(ctx, "o", "r", issue.GetNumber(), &github.IssueListCommentsOptions{Since: &began})
	g.Expect(comments, err).To(ConsistOf(comment))
	g.Expect(client.Repositories.Get(ctx, "o", "r")).Error().NotTo(HaveOccurred())
	g.Expect(client.RateLimit.Get(ctx)).Error().NotTo(HaveOccurred())
	g.Expect(kinds(fake)).To(Equal([]string{"issue", "issue", "comment"}))
}

func TestGitHubRefusals(t *testing.T) {
	g := NewWithT(t)
	client := githubClient(t, serve.Faulty(t, "github", serve.Decline, serve.Throttle))
	create := func() error {
		_, _, err := client.Issues.Create(t.Context(), "o", "r", github.CreateIssueRequest{Title: "a"})
		return err
	}
	g.Expect(create()).To(And(HaveField("Response.StatusCode", 422), HaveField("Errors", HaveLen(1))))
	g.Expect(create()).To(And(BeAssignableToTypeOf(&github.AbuseRateLimitError{}), HaveField("RetryAfter", new(time.Second))))
}
