package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Model writes what the clean runs showed as YAML that can be pasted into the config.
func Model(s history.Setting) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	if len(s.Expect) > 0 {
		line("expect:")
	}
	for _, e := range s.Expect {
		e.Min, e.Max = s.Bounds(e.Kind)
		line("  %s: %s%s", quoted(e.Kind), spell(e), comment(tellKind(s, e)))
	}
	following, free := fieldsByKind(s)
	if len(free) > 0 {
		line("ignore:  # these fields differ between two clean runs of one operation")
	}
	for _, kind := range slices.Sorted(maps.Keys(free)) {
		line("  %s: [%s]", quoted(kind), quotedList(free[kind]))
	}
	if len(following) > 0 {
		line("# These fields follow the operation, so a retry must keep their values:")
	}
	for _, kind := range slices.Sorted(maps.Keys(following)) {
		line("#   %s: [%s]", quoted(kind), quotedList(following[kind]))
	}
	return text.String()
}

func comment(text string) string {
	if text == "" {
		return ""
	}
	return "  # " + text
}

func tellKind(s history.Setting, e history.Expectation) string {
	var said []string
	if e.Stated {
		said = append(said, "from the config")
	}
	roles := map[history.Role]string{history.Money: "moves money", history.Notice: "a notice", history.Optional: "optional in its contract"}
	if role := roles[s.FactsOf(e.Kind).Role]; role != "" {
		said = append(said, role)
	}
	if e.Alike > 0 {
		said = append(said, "some are alike: check that all are meant")
	}
	return strings.Join(said, "; ")
}

// fieldsByKind lists the fields that follow the operation, and those that are free, without their positions in lists.
func fieldsByKind(s history.Setting) (following, free history.FieldLists) {
	following, free = history.FieldLists{}, history.FieldLists{}
	if len(s.Sets) < 2 { // one run shows neither
		return following, free
	}
	for _, set := range s.Sets {
		for _, e := range set.Effects {
			for _, f := range e.Follows {
				if content.Covering(s.Ignore[e.Kind], f.Name) == 0 {
					following[e.Kind] = append(following[e.Kind], content.Column(f.Name))
				}
			}
		}
	}
	for _, u := range s.Unsteady {
		covered := slices.ContainsFunc(following[u.Kind], func(name string) bool { return content.Covers(u.Name, name) })
		if u.Value && !covered && content.Covering(s.Matters[u.Kind], u.Name) == 0 {
			free[u.Kind] = append(free[u.Kind], u.Name)
		}
	}
	return following, free
}

// spell writes an expectation's value in the config.
func spell(e history.Expectation) string {
	if e.Min == e.Max && e.Undoes == "" {
		return strconv.Itoa(e.Min)
	}
	var parts []string
	if e.Min > 0 || e.Undoes == "" {
		parts = append(parts, fmt.Sprint("min: ", e.Min))
	}
	if e.Max >= 0 {
		parts = append(parts, fmt.Sprint("max: ", e.Max))
	}
	undoes := "{kind: " + quoted(e.Undoes)
	switch {
	case e.Undoes == "":
		return "{" + strings.Join(parts, ", ") + "}"
	case e.Whole:
		undoes += ", whole: true}"
	case e.Amount != "" && e.Scale != 0:
		undoes += fmt.Sprintf(", amount: %s, of: %s, scale: %g}", quoted(e.Amount), quoted(cmp.Or(e.Of, e.Amount)), e.Scale)
	case e.Amount != "":
		undoes += fmt.Sprintf(", amount: %s, of: %s}", quoted(e.Amount), quoted(cmp.Or(e.Of, e.Amount)))
	default:
		undoes = quoted(e.Undoes)
	}
	return "{" + strings.Join(append(parts, "undoes: "+undoes), ", ") + "}"
}

// quoted writes a name so that YAML reads it back as it is, also inside brackets.
func quoted(name string) string {
	list := yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}}}
	text, err := yaml.Marshal(&list)
	if err != nil || bytes.Count(text, []byte("\n")) > 1 {
		return strconv.Quote(name)
	}
	return string(text[1 : len(text)-2])
}

func quotedList(names []string) string {
	names = content.Set(names)
	for i := range names {
		names[i] = quoted(names[i])
	}
	return strings.Join(names, ", ")
}
