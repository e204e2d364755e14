package cli

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the parameter reference again")

func TestTheParameterReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/manual/reference/parameters.md"
	page := "# Parameters\n\nRecipes, `--stage` and `--set` take these keys, and `gully params` lists them.\n" +
		"Every stage and group also has `enabled`, which switches it off when it is false.\n\n" +
		"<!-- Made from the declarations by: go test ./internal/cli -run Reference -update -->\n"
	var lockRows []string
	for _, section := range allSections() {
		page += fmt.Sprintf("\n## %s\n\n%s\n", section.Name, section.Help)
		listing, _ := gully(t, "params "+section.Name)
		var rows []string
		for _, p := range section.Params {
			if !section.Stage || p.Key != "enabled" {
				rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n",
					p.Key, p.Label, allowed(p), defaultOf(p), p.Help))
			}
			if p.Help == "" || !strings.Contains(listing, p.Help) {
				t.Errorf("gully params does not explain %s.%s", section.Name, p.Key)
			}
		}
		if section.Name == "lock_mask" {
			lockRows = rows
		} else if n := len(lockRows); n > 0 && len(rows) >= n && slices.Equal(rows[:n], lockRows) {
			page += "It has all the keys of [lock_mask](#lock_mask).\n"
			rows = rows[n:]
		}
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
