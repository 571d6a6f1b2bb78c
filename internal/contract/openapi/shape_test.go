package openapi

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/fields"
)

const self = `{$ref: "#/components/schemas/Order"}`

func documentWith(schema string) string {
	return "openapi: 3.0.3\npaths: {/orders: {post: " + answering(self) + "}}\ncomponents: {schemas: {Order: " + schema + "}}"
}

func show(t *testing.T, schema string, known fields.Map) (*Shape, string) {
	t.Helper()
	shape := parse(t, documentWith(schema)).Routes[0].Shape
	return shape, fields.JSON(shape.Show(Object{ID: "7", Fields: known, Time: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)}))
}

var schemas = []string{
	`{required: [id, name], additionalProperties: false, properties: {id: {type: integer}, name: {type: integer}}}`,
	`{properties: {name: {type: string, enum: [x, y]}, tags: {type: array, minItems: 2, items: {type: string, minLength: 30}}}}`,
	`{properties: {a: {type: string, pattern: '^[A-Z]{3}-\d+(x|y)$'}, b: {type: string, maxLength: 2}, c: {type: string, format: date-time}}}`,
	`{properties: {a: {type: integer, minimum: 10, exclusiveMinimum: true, multipleOf: 5}, b: {type: number, maximum: -2.5}, c: {type: string, example: 5}}}`,
	`{allOf: [{required: [a], properties: {a: {type: string}}}, {required: [b], properties: {a: {minLength: 9}, b: {type: boolean}}}]}`,
	`{oneOf: [{type: object, required: [a], properties: {a: {type: string, format: date}}}, {type: string}]}`,
	`{required: [children], properties: {parent: ` + self + `, children: {type: array, items: ` + self + `}}}`,
	`{required: [parent], properties: {parent: {nullable: true, allOf: [` + self + `]}}}`,
	`{type: object, additionalProperties: {type: string}}`,
	`{type: array, items: {type: integer}}`,
}

func TestAResponseFitsItsSchema(t *testing.T) {
	for _, schema := range schemas {
		shape, shown := show(t, schema, fields.Map{"name": "a", "tags": []any{"b"}})
		if err := shape.schema.Value.VisitJSON(fields.Parse(shown), openapi3.VisitAsResponse()); err != nil {
			t.Errorf("%s\ngives %s: %v", schema, shown, err)
		}
	}
}

func TestAResponseTellsOfItsObjectAndOfNoFailure(t *testing.T) {
	for schema, want := range map[string]string{
		`{properties: {order_id: {type: string}, n: {type: integer}, secret: {type: string, writeOnly: true}}}`: `{"n":3,"order_id":"7"}`,
		`{properties: {ok: {type: boolean}, data: {properties: {id: {type: integer}, n: {type: string}}}}}`:     `{"data":{"id":7,"n":"3"},"ok":true}`,
		`{properties: {status: {enum: [failed, booked]}, error: {type: string}, currency: {example: EUR}}}`:     `{"currency":"EUR","status":"booked"}`,
		`{required: [errors, next], properties: {errors: {type: array}, next: {type: string, nullable: true}}}`: `{"errors":[],"next":null}`,
		`{properties: {tracking_number: {type: string, example: same}}}`:                                        `{"tracking_number":"tracking_number_7"}`,
	} {
		_, shown := show(t, schema, fields.Map{"n": "3", "secret": "s"})
		NewWithT(t).Expect(shown).To(Equal(want), schema)
	}
}

func TestASchemaWithoutEndGivesAResponseThatEnds(t *testing.T) {
	var wide, names []string
	for i := range 20 {
		wide, names = append(wide, fmt.Sprintf("p%d: %s", i, self)), append(names, fmt.Sprint("p", i))
	}
	for _, schema := range []string{
		`{required: [` + strings.Join(names, ", ") + `], properties: {` + strings.Join(wide, ", ") + `}}`,
		`{allOf: [` + self + `], anyOf: [` + self + `], properties: {a: {type: string}}}`,
		`{type: array, minItems: 1000000000, items: ` + self + `}`,
	} {
		_, shown := show(t, schema, nil)
		NewWithT(t).Expect(len(shown)).To(BeNumerically("<", 1<<20), schema)
	}
}
