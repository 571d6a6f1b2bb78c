package contract

import (
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Listing says which objects a list shows, in which order, and in which pages.
type Listing struct {
	NewestFirst bool
	Paging      Paging
	// Where holds patterns that an object's fields must match.
	Where Conditions
	// Filters is nil for a list that filters on whatever names a field, and ignores the rest.
	Filters Filters
}

// Paging names the parameters by which a client pages.
type Paging struct {
	Size   string `yaml:"size"`
	After  string `yaml:"after"`
	Before string `yaml:"before"`
	Page   string `yaml:"page"`
	// Default is the size of a page that the client does not choose. If it is 0, the largest is.
	Default int `yaml:"default"`
}

// Has reports whether a parameter is one of these.
func (p Paging) Has(name string) bool {
	return name != "" && slices.Contains([]string{p.Size, p.After, p.Before, p.Page}, name)
}

// Filters maps the names of parameters, or of a search's terms, to what they do.
type Filters map[string]Filter

// Filter keeps the objects that have, in one of some fields, a value that stands in a relation to the one sent.
// Without fields it keeps them all.
type Filter struct {
	Fields []string
	Is     Relation
	// Default stands for a value that is not sent, and Any is a value that keeps every object.
	Default, Any string
	// None is a value that keeps the objects which have nothing in the fields.
	None string
	// AnyCase is set if letter case does not count.
	AnyCase bool
	// Inclusive names a parameter that, if it is true, lets an equal value pass too.
	Inclusive string
	// Accepts, if set, is the pattern of the values that may be sent.
	Accepts *regexp.Regexp
	Terms   Filters
}

// Relation is a value of a filter's `is`.
type Relation string

// The relations.
const (
	Equal   Relation = "equal"
	Above   Relation = "above"
	AtLeast Relation = "at_least"
	Below   Relation = "below"
	AtMost  Relation = "at_most"
	SameDay Relation = "same_day"
	Range   Relation = "range"
	AllOf   Relation = "all_of"
	Search  Relation = "search"
	// Within is for a search's term that names the fields in which its words must be.
	Within Relation = "within"
)

// ListingSpec is a Listing as it is written. It is exported only so that YAML can fill it.
type ListingSpec struct {
	Order   yaml.Node `yaml:"order"`
	Paging  *Paging   `yaml:"paging"`
	Where   yaml.Node `yaml:"where"`
	Filters yaml.Node `yaml:"filters"`
}

func (s *ListingSpec) given() bool {
	return given(s.Order) || s.Paging != nil || given(s.Where) || given(s.Filters)
}

func (s *ListingSpec) read() (l Listing, err error) {
	l.Paging = Paging{Size: "limit", After: "starting_after"}
	override(&l.Paging, s.Paging)
	if given(s.Order) {
		order, err := yamlfile.Word(yamlfile.Resolve(&s.Order), "order", "oldest", "newest")
		if err != nil {
			return Listing{}, err
		}
		l.NewestFirst = order == "newest"
	}
	if given(s.Where) {
		if l.Where, err = readConditions(yamlfile.Resolve(&s.Where), "where"); err != nil {
			return Listing{}, err
		}
	}
	if given(s.Filters) {
		l.Filters, err = readFilters(yamlfile.Resolve(&s.Filters))
	}
	for _, filter := range l.Filters {
		if filter.Is == Within {
			return Listing{}, yamlfile.Errorf(&s.Filters, "`is: within` goes with one of a search's terms, such as in:title")
		}
	}
	return l, err
}

func readFilters(node *yaml.Node) (Filters, error) {
	var written map[string]yaml.Node
	if node.Kind != yaml.MappingNode {
		return nil, yamlfile.Errorf(node, "filters map parameters to the fields that they compare, like {guest: guest, since: {field: created, is: at_least}}")
	}
	if err := yamlfile.Decode(node, &written); err != nil {
		return nil, err
	}
	filters := Filters{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		filter, err := readFilter(yamlfile.Resolve(new(written[name])))
		if err != nil {
			return nil, err
		}
		filters[name] = filter
	}
	return filters, nil
}

type filterSpec struct {
	Field     yaml.Node `yaml:"field"`
	Is        yaml.Node `yaml:"is"`
	Default   string    `yaml:"default"`
	Any       string    `yaml:"any"`
	None      string    `yaml:"none"`
	AnyCase   bool      `yaml:"any_case"`
	Inclusive string    `yaml:"inclusive"`
	Accepts   string    `yaml:"accepts"`
	Terms     yaml.Node `yaml:"terms"`
}

func readFilter(node *yaml.Node) (f Filter, err error) {
	var spec filterSpec
	if node.Kind != yaml.MappingNode {
		spec.Field = *node
	} else if err := yamlfile.Decode(node, &spec); err != nil {
		return Filter{}, err
	}
	f = Filter{Is: Equal, Default: spec.Default, Any: spec.Any, None: spec.None, AnyCase: spec.AnyCase, Inclusive: spec.Inclusive}
	if given(spec.Field) {
		if f.Fields, err = words(yamlfile.Resolve(&spec.Field)); err != nil {
			return Filter{}, err
		}
	}
	if given(spec.Is) {
		f.Is, err = yamlfile.Word(yamlfile.Resolve(&spec.Is), "relation", Equal, Above, AtLeast, Below, AtMost, SameDay, Range, AllOf, Search, Within)
		if err != nil {
			return Filter{}, err
		}
	}
	if spec.Accepts != "" {
		if f.Accepts, err = regexp.Compile(spec.Accepts); err != nil {
			return Filter{}, yamlfile.Errorf(node, "accepts is not a regular expression: %w", err)
		}
	}
	switch {
	case slices.ContainsFunc(f.Fields, func(name string) bool { return !isPath(name) }), given(spec.Is) && len(f.Fields) == 0:
		return Filter{}, yamlfile.Errorf(node, "a filter compares a field, named like status or labels.name; write {} for a parameter that changes nothing")
	case f.Inclusive != "" && f.Is != Above && f.Is != Below:
		return Filter{}, yamlfile.Errorf(node, "inclusive goes with `is: above` or `is: below`")
	case given(spec.Terms) && f.Is != Search:
		return Filter{}, yamlfile.Errorf(node, "terms go with `is: search`")
	case given(spec.Terms):
		f.Terms, err = readFilters(yamlfile.Resolve(&spec.Terms))
	}
	return f, err
}
