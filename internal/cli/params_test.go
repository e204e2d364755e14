package cli

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/sim"
)

var update = flag.Bool("update", false, "write the parameter reference again")

func TestTheParameterReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/manual/reference/parameters.md"
	page := "# Parameters\n\nRecipes, `--stage` and `--set` take these keys, and `gully params` lists them.\n" +
		"Every stage and group also has `enabled`, which switches it off when it is false, and `mask` and `region`.\n" +
		"Every object has `enabled` too, which hides it. [Objects and masks](layout.md) explains those.\n\n" +
		"<!-- Made from the declarations by: go test ./internal/cli -run Reference -update -->\n\n" + contents()
	var lockRows []string
	for _, section := range allSections() {
		page += fmt.Sprintf("\n## %s\n\n%s\n", section.Name, section.Help)
		listing, _ := gully(t, "params "+section.Name)
		for _, p := range section.Params {
			if p.Help == "" || !strings.Contains(listing, p.Help) {
				t.Errorf("gully params does not explain %s.%s", section.Name, p.Key)
			}
		}
		for _, k := range textKeysOf(section) {
			if k.help == "" || !strings.Contains(listing, k.help) {
				t.Errorf("gully params does not explain %s.%s", section.Name, k.key)
			}
		}
		if section.Help == "" {
			t.Errorf("gully params does not explain %s", section.Name)
		}
		rows := rowsOf(section)
		if section.Name == "lock_mask" {
			lockRows = rows
		} else if n := len(lockRows); n > 0 && len(rows) >= n && slices.Equal(rows[:n], lockRows) {
			page += "It has all the keys of [lock_mask](#lock_mask).\n"
			rows = rows[n:]
		} else if section.Kind == ruleKind && section.Name != ruleKind {
			page += "It has the other keys of [rule](#rule) too.\n"
		}
		page += borrowedKeys(section)
		if len(rows) > 0 {
			page += "\n| Key | In the editor | Values | Default | Meaning |\n|---|---|---|---|---|\n" + strings.Join(rows, "")
		}
	}
	if *update {
		create(path, []byte(page))
	}
	if string(content(path)) != page {
		t.Errorf("%s is out of date; run go test ./internal/cli -run Reference -update", path)
	}
}

// contents links to each section, by what it is.
func contents() string {
	var topics []string
	links := map[string][]string{}
	for _, s := range allSections() {
		topic := "The recipe's tables"
		switch {
		case s.Filter:
			topic = "Filters"
		case s.Process != "":
			topic = "Processes"
		case s.Shape != "":
			topic = "Objects"
		case s.Kind != "":
			topic = "Named masks"
		}
		if links[topic] == nil {
			topics = append(topics, topic)
		}
		links[topic] = append(links[topic], fmt.Sprintf("[%s](#%[1]s)", s.Name))
	}
	table := "| | |\n|---|---|\n"
	for _, topic := range topics {
		table += "| " + topic + " | " + strings.Join(links[topic], ", ") + " |\n"
	}
	return table
}

// rowsOf leaves out the keys that the page's opening names, and those of borrowedKeys.
func rowsOf(s sim.Section) (rows []string) {
	for _, k := range textKeysOf(s) {
		if !s.Stage {
			rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | | %s |\n", k.key, k.label, k.values, k.help))
		}
	}
	for _, p := range s.Params {
		if isUsual := p.Key == "enabled" && (s.Stage || s.Shape != ""); !isUsual && !strings.Contains(p.Key, ".") {
			rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", p.Key, p.Label, allowed(p), defaultOf(p), p.Help))
		}
	}
	return rows
}

// borrowedKeys names those that an object has from another section.
func borrowedKeys(s sim.Section) (text string) {
	keys := map[string][]string{}
	for _, p := range s.Params {
		if from, _, isBorrowed := strings.Cut(p.Key, "."); isBorrowed {
			keys[from] = append(keys[from], "`"+p.Key+"`")
		}
	}
	for _, from := range slices.Sorted(maps.Keys(keys)) {
		text += fmt.Sprintf("It has these of [%s](#%[1]s), which a preset fills in: %s.\n", from, strings.Join(keys[from], ", "))
	}
	return text
}
