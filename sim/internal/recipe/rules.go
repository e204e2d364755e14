package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

// A named mask keeps its rules among its values, under keys such as "1.of" and "2.above".

// NewMask returns a named mask with no rules.
func NewMask() Section {
	s := Section{Name: "mask", Label: "Mask", Params: mask.NamedParams, IsMask: true,
		Help: "Picks ground by rules and paint, for stages, strata and exports."}
	return s.withDefaults()
}

// AddMask appends a named mask, and gives its name. If name is "", one is made up. rules is a list in TOML, or "".
func (r *Recipe) AddMask(name, rules string) (*Recipe, string, error) {
	changed, s, err := r.withNew(NewMask(), name, "mask")
	if err != nil {
		return nil, "", err
	}
	if *s, err = s.withRulesText(cmp.Or(rules, "[]")); err != nil {
		return nil, "", err
	}
	changed, err = changed.checkLayout()
	return changed, s.Name, err
}

// AddRule appends a rule, given as an inline table, to a named mask.
func (r *Recipe) AddRule(name, rule string) (*Recipe, error) {
	s, _ := r.Section(name)
	return r.With(name+"."+RulesKey, listOf(append(s.ruleTables(), rule)))
}

// RemoveRule takes a rule of a named mask away, counting from 1.
func (r *Recipe) RemoveRule(name string, number int) (*Recipe, error) {
	s, _ := r.Section(name)
	if number < 1 || number > s.RuleCount() {
		return nil, fmt.Errorf("%.60s has no rule %d", name, number)
	}
	return r.With(name+"."+RulesKey, listOf(slices.Delete(s.ruleTables(), number-1, number)))
}

func listOf(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func rulePrefix(index int) string { return strconv.Itoa(index+1) + "." }

// RuleCount is 0 for a section that is no named mask.
func (s Section) RuleCount() (count int) {
	for s.Texts[rulePrefix(count)+ofKey] != "" {
		count++
	}
	return count
}

// Named is for a section that IsMask.
func (s Section) Named() mask.Named {
	m := mask.Named{Name: s.Name, Values: s.Values, StartsWhite: s.Role != ""}
	for i := range s.RuleCount() {
		prefix := rulePrefix(i)
		rule := mask.Rule{Of: s.ruleOf(prefix + ofKey), Values: s.Within(prefix), IsNatural: s.Role == Material}
		if rule.Of == imageRule {
			rule.Image = s.Name + "." + strconv.Itoa(i+1)
		}
		m.Rules = append(m.Rules, rule)
	}
	if other := s.Texts[MaskKey]; other != "" {
		m.Rules = append(m.Rules, mask.Rule{Of: other})
	}
	return m
}

// Within returns the values whose keys have a prefix, without that.
func (s Section) Within(prefix string) param.Values {
	values := param.Values{}
	for key, value := range s.Values {
		if key, ok := strings.CutPrefix(key, prefix); ok {
			values[key] = value
		}
	}
	return values
}

const imageRule = "image"

// ruleTables writes each rule as an inline table, without the values that are not set.
func (s Section) ruleTables() (tables []string) {
	for i := range s.RuleCount() {
		prefix := rulePrefix(i)
		pairs := []string{ofKey + " = " + quote(s.Texts[prefix+ofKey])}
		if file := s.Texts[prefix+FileKey]; file != "" {
			pairs = append(pairs, FileKey+" = "+quote(file))
		}
		for _, p := range s.Params {
			if key, ok := strings.CutPrefix(p.Key, prefix); ok && s.Has(p.Key) {
				pairs = append(pairs, key+" = "+s.valueTOML(p))
			}
		}
		tables = append(tables, "{ "+strings.Join(pairs, ", ")+" }")
	}
	return tables
}

func (s Section) withRulesText(text string) (Section, error) {
	list := decodeList(text)
	if list == nil {
		return s, s.errNoRules()
	}
	return s.withRules(list)
}

func (s Section) errNoRules() error {
	return fmt.Errorf(`%s.rules is not a list of rules; write it like [{ of = "slope", above = 35 }]`, s.Name)
}

// withRules replaces all the rules with a list from TOML.
func (s Section) withRules(value any) (Section, error) {
	list, err := asList(RulesKey, value)
	if err != nil {
		return s, s.errNoRules()
	}
	if len(list) > maxRules {
		return s, fmt.Errorf("%s has more than %d rules; move some into another mask, and make that a rule of this",
			s.Name, maxRules)
	}
	bare := NewMask()
	if s.Role != "" {
		bare = NewOfRole(s.Role)
	}
	bare.Name = s.Name
	for _, key := range bare.TextKeys {
		bare = bare.withText(key, s.Texts[key])
	}
	for _, p := range bare.Params {
		if s.Has(p.Key) {
			bare.Values[p.Key] = s.Values[p.Key]
		} else {
			delete(bare.Values, p.Key)
		}
	}
	for i, item := range list {
		t, err := asTable(RulesKey, item)
		if err != nil {
			return s, s.errNoRules()
		}
		if err := bare.appendRule(t, rulePrefix(i)); err != nil {
			return s, err
		}
	}
	return bare, nil
}

func (s *Section) appendRule(t table, prefix string) error {
	value, _ := t.take(ofKey)
	of, _ := value.(string)
	of = Fold(of)
	if _, plain := splitRole(of); !isValidName(plain) || of == param.None {
		return fmt.Errorf(`%s: rule %s does not say what it is of; add such as of = "slope"`, s.Name, strings.TrimSuffix(prefix, "."))
	}
	*s = s.withText(prefix+ofKey, of)
	s.TextKeys = append(s.TextKeys, prefix+ofKey)
	if of == imageRule {
		s.TextKeys = append(s.TextKeys, prefix+FileKey)
	}
	params := ruleParams(mask.BuiltIn(of), prefix)
	s.Params = slices.Concat(s.Params, params)
	maps.Copy(s.Values, param.Defaults(params))
	return s.setAll(t, prefix)
}

func ruleParams(of, prefix string) []param.Param {
	params := mask.RuleParams(of)
	for i := range params {
		params[i].Key = prefix + params[i].Key
	}
	return params
}

// withRuleOf makes a rule one of something else. Its limits go, as they were in another unit.
func (s Section) withRuleOf(key, of string) (Section, error) {
	if Fold(of) == s.Texts[key] {
		return s, nil
	}
	prefix := strings.TrimSuffix(key, ofKey)
	tables := s.ruleTables()
	number, _ := strconv.Atoi(strings.TrimSuffix(prefix, ".")) // as the key is one of the section's
	tables[number-1] = fmt.Sprintf("{ of = %s, combine = %s }", quote(of), quote(s.text(prefix+"combine")))
	return s.withRulesText(listOf(tables))
}

// parseMasks adds the tables of [[mask]] to a recipe that is being built.
func (r *Recipe) parseMasks(value any) error {
	list, err := asList("mask", value)
	if len(list) > maxMasks {
		return errTooManyMasks
	}
	for _, item := range list {
		t, err := asTable("mask", item)
		if err != nil {
			return err
		}
		s := NewMask()
		if s.Name, err = r.nameFrom(t, "mask", list); err != nil {
			return err
		}
		if s, err = s.withMaskTable(t); err != nil {
			return err
		}
		r.layout = append(r.layout, s)
	}
	return err
}

// withMaskTable gives a new section the rules and the values of a table.
func (s Section) withMaskTable(t table) (Section, error) {
	rules, _ := t.take(RulesKey)
	s, err := s.withRules(rules)
	if err == nil {
		err = s.setAll(t, "")
	}
	return s, err
}
