package testbed

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Promises compares what the product offers with a listing of what it has promised, a line for each.
//
// A listed line that is no longer offered fails, unless holds, which may be nil, says that it is still true. So does an
// offer that is not listed, as it would become a promise unseen; update adds those to the file. Lines are only ever
// removed by hand.
func Promises(t *testing.T, file string, offered []string, holds func(line string) bool, update bool) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(offered, line) && (holds == nil || !holds(line)) {
			t.Errorf("%s promises what is gone or has changed; bring it back:\n%s", file, line)
		}
	}
	added := slices.DeleteFunc(slices.Clone(offered), func(line string) bool { return slices.Contains(listed, line) })
	switch {
	case len(added) == 0:
	case update:
		all := slices.Compact(slices.Sorted(slices.Values(append(listed, added...))))
		Must(0, os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o600))
	default:
		t.Errorf("these are not in %s; if they are meant for good, run this test with -update:\n%s",
			file, strings.Join(added, "\n"))
	}
}
