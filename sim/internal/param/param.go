// Package param declares parameters, and reads and checks their values.
package param

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Auto is the text of a value that is left to be worked out from the terrain.
const Auto = "auto"

// None is the text of an optional value that is not set.
const None = "none"

// negligible values are read as 0. Their inverses would overflow, and their text would be hundreds of digits long.
const negligible = 1e-30

// Param is the one declaration of a parameter. sim.Param documents its fields.
type Param struct {
	Key, Label, Unit, Help       string
	Min, Max, Default            float64
	SliderMin, SliderMax         float64
	Log, Whole, Switch, Optional bool
	Choices                      []string
	Auto                         string
}

// Values holds numbers by key: a switch as 0 or 1, and a choice as its index. An automatic value is absent.
type Values map[string]float64

// Defaults returns the default of each parameter that has a fixed one.
func Defaults(params []Param) Values {
	values := Values{}
	for _, p := range params {
		if p.Auto == "" {
			values[p.Key] = p.Default
		}
	}
	return values
}

// Suggest sets key unless it has a value, and returns the value that it then has.
func (v Values) Suggest(key string, value float64) float64 {
	if _, ok := v[key]; !ok {
		v[key] = value
	}
	return v[key]
}

// Set reads text as a value of p. The error does not name the key: callers know its full name.
func (v Values) Set(p Param, text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if (text == Auto || text == p.unset()) && p.Auto != "" {
		delete(v, p.Key)
		return nil
	}
	value, err := p.parse(text)
	if err == nil {
		v[p.Key] = value
	}
	return err
}

// Text is the value of p in a form that Set reads back exactly.
func (v Values) Text(p Param) string {
	value, ok := v[p.Key]
	switch {
	case !ok:
		return p.unset()
	case p.words() != nil:
		return p.words()[int(value)]
	}
	return number(value)
}

func (p Param) unset() string {
	if p.Optional {
		return None
	}
	return Auto
}

// words lists the values of a switch or a choice.
func (p Param) words() []string {
	if p.Switch {
		return []string{"false", "true"}
	}
	return p.Choices
}

var (
	spelling     = strings.NewReplacer("_", "", "−", "-")
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	decimalComma = regexp.MustCompile(`^[-+]?\d*,\d+$`)
)

func (p Param) parse(text string) (float64, error) {
	if words := p.words(); words != nil {
		if i := slices.Index(words, text); i >= 0 {
			return float64(i), nil
		}
		return 0, fmt.Errorf("%q is not a choice; use one of %s", text, strings.Join(words, ", "))
	}
	plain := spelling.Replace(text)
	grouped, decimal := thousands.MatchString(plain), decimalComma.MatchString(plain)
	switch {
	case grouped && decimal && !p.Whole:
		return 0, fmt.Errorf("%q could mean %s or %s; write one of those", text,
			strings.ReplaceAll(plain, ",", ""), strings.ReplaceAll(plain, ",", "."))
	case grouped:
		plain = strings.ReplaceAll(plain, ",", "")
	case decimal:
		plain = strings.ReplaceAll(plain, ",", ".")
	}
	span := strings.TrimSpace(fmt.Sprintf("%s to %s %s", number(p.Min), number(p.Max), p.Unit))
	value, err := strconv.ParseFloat(plain, 64)
	switch {
	case err != nil || math.IsNaN(value):
		return 0, fmt.Errorf("%q is not a number; use %s", text, span)
	case value < p.Min || value > p.Max:
		return 0, fmt.Errorf("%s is out of range; use %s", text, span)
	case p.Whole && value != math.Trunc(value):
		return 0, fmt.Errorf("%s is not a whole number; use %s", text, span)
	case math.Abs(value) < negligible:
		return 0, nil
	}
	return value, nil
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
