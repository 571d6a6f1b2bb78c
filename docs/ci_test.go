package docs

import (
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type workflowStep struct {
	Uses, Run string
	With      struct {
		Path  string
		Merge bool `yaml:"merge-multiple"`
	}
}

func workflowSteps(t *testing.T) (steps []workflowStep) {
	t.Helper()
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	text, err := os.ReadFile("../ci/github-actions.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &workflow)
	}
	if err != nil {
		t.Fatal(err)
	}
	return append(workflow.Jobs["drill"].Steps, workflow.Jobs["report"].Steps...)
}

func TestTheGitHubRecipeUsesNoActionOnNode20(t *testing.T) {
	firstOnNode24 := map[string]int{"actions/checkout": 5, "actions/setup-go": 6, "actions/upload-artifact": 6, "actions/download-artifact": 7}
	for _, step := range workflowSteps(t) {
		action, version, uses := strings.Cut(step.Uses, "@v")
		if major, _ := strconv.Atoi(version); uses && (firstOnNode24[action] == 0 || major < firstOnNode24[action]) {
			t.Errorf("%s is not known to run on node24", step.Uses)
		}
	}
}

// An artifact holds what is under its path. It is unpacked into a folder of its own unless it is alone or merged.
func TestTheGitHubRecipeFindsAnyNumberOfShards(t *testing.T) {
	var written, pattern string
	var upload, download workflowStep
	for _, step := range workflowSteps(t) {
		switch last := strings.Trim(step.Run[strings.LastIndex(step.Run, " ")+1:], `"`); {
		case strings.HasPrefix(step.Run, "retrydrill run"):
			written = strings.ReplaceAll(last, "$SHARD", "1")
		case strings.HasPrefix(step.Run, "retrydrill merge"):
			pattern = last
		case strings.Contains(step.Uses, "upload-artifact") && upload.Uses == "":
			upload = step
		case strings.Contains(step.Uses, "download-artifact"):
			download = step
		}
	}
	inside := strings.TrimPrefix(written, strings.ReplaceAll(upload.With.Path, "${{ matrix.shard }}", "1"))
	for shards, folder := range map[int]string{1: "", 3: "artifact"} {
		if download.With.Merge {
			folder = ""
		}
		report := path.Join(download.With.Path, folder, inside)
		if found, _ := path.Match(pattern, report); !found {
			t.Errorf("with %d shards, a report is in %s, and merge is given %s", shards, report, pattern)
		}
	}
}
