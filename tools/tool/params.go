package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Param is one parameter of a tool. It comes from a field of the argument struct: a
// string, bool, int or map[string]bool, or a type with a method Names() []string that lists its values.
// Embedded structs add their fields. The tags are:
//
//	json      the name
//	required  "true" if it must be given
//	default   the value when it is not, as the CLI would spell it
//	min       the least value of an int
//	refusal   the whole error for a value that is missing or below min, where its wording is fixed
//	doc       a description for the schema and the reference
//	help      one for the reference alone, where the name or Instructions say enough
type Param struct {
	Name     string          `json:"-"`
	Required bool            `json:"-"`
	Help     string          `json:"-"`
	Refusal  string          `json:"-"`
	Minimum  int             `json:"-"`
	Type     ParamType       `json:"type"`
	Enum     []string        `json:"enum,omitempty"`
	Values   *Param          `json:"additionalProperties,omitempty"` // of an object
	Default  json.RawMessage `json:"default,omitempty"`
	Doc      string          `json:"description,omitempty"`
}

// ParamType is a type of JSON Schema. Flat schemas of these types suit every client.
type ParamType string

// The types of parameter.
const (
	String  ParamType = "string"
	Integer ParamType = "integer"
	Boolean ParamType = "boolean"
	Object  ParamType = "object" // of booleans
)

type enumeration interface{ Names() []string }

func paramsOf(args reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		if !field.Anonymous {
			params = append(params, paramOf(field))
		}
	}
	return params
}

func paramOf(field reflect.StructField) Param {
	tag, t := field.Tag, field.Type
	p := Param{Name: tag.Get("json"), Required: tag.Get("required") == "true", Doc: tag.Get("doc"), Help: tag.Get("help"), Refusal: tag.Get("refusal")}
	p.Minimum, _ = strconv.Atoi(tag.Get("min")) // zero when there is no tag
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch values, isEnum := reflect.TypeAssert[enumeration](reflect.Zero(t)); {
	case isEnum:
		p.Type, p.Enum = String, values.Names()
	case t.Kind() == reflect.String:
		p.Type = String
	case t.Kind() == reflect.Int:
		p.Type = Integer
	case t.Kind() == reflect.Bool:
		p.Type = Boolean
	case t == reflect.TypeFor[map[string]bool]():
		p.Type, p.Values = Object, &Param{Type: Boolean}
	default:
		panic("tools: no schema for the type of " + field.Name)
	}
	if text, ok := tag.Lookup("default"); ok {
		p.Default = p.fromText(text)
	}
	return p
}

// Schema returns the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage {
	schema := struct {
		Type                 string           `json:"type"`
		Properties           map[string]Param `json:"properties"`
		Required             []string         `json:"required,omitempty"`
		AdditionalProperties bool             `json:"additionalProperties"`
	}{Type: "object", Properties: map[string]Param{}}
	for _, p := range t.Params {
		schema.Properties[p.Name] = p
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return Encode(schema)
}

// ParseArguments reads KEY=VALUE words, as a shell gives them.
func (t *Tool) ParseArguments(words []string) (Arguments, error) {
	args := Arguments{}
	for _, word := range words {
		key, text, ok := strings.Cut(word, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not KEY=VALUE; %s", word, t.usage())
		}
		p, err := t.param(key)
		if err != nil {
			return nil, err
		}
		if args[key] != nil {
			return nil, fmt.Errorf("%s is given twice; pass it once", key)
		}
		args[key] = p.fromText(text)
	}
	return t.validate(args)
}

func (p Param) fromText(text string) json.RawMessage {
	if p.Type != String && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return Encode(text)
}

func (t *Tool) param(name string) (Param, error) {
	i := slices.IndexFunc(t.Params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		return Param{}, fmt.Errorf("unknown argument %q; %s", prose.Clip(name, prose.MaxEcho), t.usage())
	}
	return t.Params[i], nil
}

func (t *Tool) usage() string {
	var names []string
	for _, p := range t.Params {
		if p.Required {
			p.Name += " (required)"
		}
		names = append(names, p.Name)
	}
	if names == nil {
		return t.Name + " takes no arguments"
	}
	return t.Name + " takes " + strings.Join(names, ", ")
}

// validate returns the arguments with defaults filled in. Null and the empty string
// count as absent, since some clients send them for every parameter.
func (t *Tool) validate(args Arguments) (Arguments, error) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if _, err := t.param(name); err != nil {
			return nil, err
		}
	}
	valid := Arguments{}
	for _, p := range t.Params {
		switch value := string(args[p.Name]); {
		case value != "" && value != "null" && value != `""`:
			checked, ok := p.check(args[p.Name])
			if number, err := strconv.Atoi(value); err == nil && p.Type == Integer && number < p.Minimum && p.Refusal != "" {
				return nil, errors.New(p.Refusal)
			}
			if !ok {
				return nil, fmt.Errorf("%s cannot be %s; pass %s", p.Name, prose.Clip(value, prose.MaxEcho), p.expected())
			}
			valid[p.Name] = checked
		case p.Required && p.Refusal != "":
			return nil, errors.New(p.Refusal)
		case p.Required:
			return nil, fmt.Errorf("%s is missing or empty; %s", p.Name, t.usage())
		case p.Default != nil:
			valid[p.Name] = p.Default
		}
	}
	return valid, nil
}

// check returns the plain spelling of a valid value: 2 for 2.0, say.
func (p Param) check(value json.RawMessage) (json.RawMessage, bool) {
	switch p.Type {
	case Boolean:
		return value, json.Unmarshal(value, new(bool)) == nil
	case Object:
		return value, json.Unmarshal(value, new(map[string]bool)) == nil
	case Integer:
		var n float64
		ok := json.Unmarshal(value, &n) == nil && n == math.Trunc(n) && n >= float64(p.Minimum)
		return Encode(int(min(n, math.MaxInt32))), ok
	}
	var s string
	return value, json.Unmarshal(value, &s) == nil && (p.Enum == nil || slices.Contains(p.Enum, s))
}

func (p Param) expected() string {
	switch {
	case p.Enum != nil:
		return "one of " + strings.Join(p.Enum, ", ")
	case p.Type == Boolean:
		return "true or false"
	case p.Type == Object:
		return `an object of true or false by name, such as {"shadow":true}`
	case p.Type == Integer:
		return fmt.Sprintf("a whole number, %d or more", p.Minimum)
	}
	return "a string"
}
