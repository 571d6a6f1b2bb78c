package draft

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/retrydrill/retrydrill/internal/config"
)

// Application is what a user runs. Its commands hold no secret.
type Application struct {
	Roles config.Roles
	// Migrate makes the schema. It may be empty.
	Migrate string
	// HadSecrets is set if something in them was replaced.
	HadSecrets bool
}

// Command reads the words after "--". One word is taken to be a line for the shell.
func Command(words []string) Application {
	plain := wordsWithoutSecrets(words)
	line := shellescape.QuoteCommand(plain)
	if len(words) == 1 {
		line = WithoutSecrets(words[0])
	}
	return Application{Roles: config.Roles{{Value: line}}, HadSecrets: !slices.Equal(plain, words)}
}

var procfileLine = regexp.MustCompile(`^([\w-]+)\s*:\s*(\S.*)$`)

// Procfile reads lines such as "web: gunicorn shop.wsgi". The process web comes first, and release makes the schema.
func Procfile(text string) (a Application, _ error) {
	for n, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parts := procfileLine.FindStringSubmatch(line)
		if parts == nil {
			return Application{}, fmt.Errorf("line %d is not of the form \"name: command\"", n+1)
		}
		a.HadSecrets = a.HadSecrets || WithoutSecrets(parts[2]) != parts[2]
		switch role := (config.Role{Name: strings.ToLower(parts[1]), Value: WithoutSecrets(parts[2])}); {
		case a.Roles.Of(role.Name) != "":
			return Application{}, fmt.Errorf("line %d names %s a second time", n+1, role.Name)
		case role.Name == "release":
			a.Migrate = role.Value
		case role.Name == "web":
			a.Roles = slices.Insert(a.Roles, 0, role)
		default:
			a.Roles = append(a.Roles, role)
		}
	}
	if len(a.Roles) == 0 {
		return Application{}, errors.New("it names no process")
	}
	return a, nil
}
