package protocols

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// core lists the packages under internal that must work alike for every protocol and provider.
var core = strings.Fields("aim attribute config content diagnose draw drill explain explore gate history judge learn peer plan process rest sandbox target trap trial wire")

var particular = regexp.MustCompile(`(?i)postgres|mysql|mariadb|redis|smtp|stripe|twilio|whatsapp|zendesk|slack|openai|anthropic`)

// Comments may give examples, and a struct's tag may hold a name that a stored format has.
func TestTheCoreNamesNoProtocolOrProvider(t *testing.T) {
	for _, name := range core {
		paths, _ := filepath.Glob(filepath.Join("..", name, "*.go"))
		if len(paths) == 0 {
			t.Errorf("there is no package internal/%s", name)
		}
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") {
				checkNames(t, path)
			}
		}
	}
}

func checkNames(t *testing.T, path string) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		var text string
		switch n := node.(type) {
		case *ast.Field:
			n.Tag = nil
		case *ast.Ident:
			text = n.Name
		case *ast.BasicLit:
			text = n.Value
		}
		if found := particular.FindString(text); found != "" {
			t.Errorf("%s names %s. State that as a fact of the peer or the contract.", files.Position(node.Pos()), found)
		}
		return true
	})
}
