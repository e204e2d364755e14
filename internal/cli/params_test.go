package cli

import (
	"flag"
	"fmt"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the parameter reference again")

func TestTheParameterReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/manual/reference/parameters.md"
	page := "# Parameters\n\nRecipes, `--stage` and `--set` take these keys, and `gully params` lists them.\n\n" +
		"<!-- Made from the declarations by: go test ./internal/cli -run Reference -update -->\n"
	for _, section := range allSections() {
		page += fmt.Sprintf("\n## %s\n\n%s\n\n| Key | In the editor | Values | Default | Meaning |\n|---|---|---|---|---|\n", section.Name, section.Help)
		listing, _ := gully(t, "params "+section.Name)
		for _, p := range section.Params {
			page += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", p.Key, p.Label, allowed(p), defaultOf(p), p.Help)
			if p.Help == "" || !strings.Contains(listing, p.Help) {
				t.Errorf("gully params does not explain %s.%s", section.Name, p.Key)
			}
		}
	}
	if *update {
		create(path, []byte(page))
	}
	if string(content(path)) != page {
		t.Errorf("%s is out of date; run go test ./internal/cli -run Reference -update", path)
	}
}
