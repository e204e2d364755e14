package job

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestAnOriginalIsKnownByAnyNameAndKeepsItsFirstRole(t *testing.T) {
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	for _, name := range []string{"ridge.r16", "ridge.r16.json", "other.r16"} {
		testbed.Must(0, os.WriteFile(in(name), nil, 0o600))
	}
	testbed.Must(0, os.Link(in("ridge.r16"), in("twin.r16")))

	var originals Originals
	originals.Add("", "nothing")
	originals.Add(in("ridge.r16"), "source")
	originals.Add(in("twin.r16"), "mask")
	originals.Add(in("missing.png"), "mask")
	for name, want := range map[string]string{"ridge.r16": "source", "twin.r16": "source", "ridge.r16.json": "source", "other.r16": "", "missing.png": ""} {
		if role, found := originals.RoleOf(in(name)); role != want || found != (want != "") {
			t.Errorf("%s is %q (%v), want %q", name, role, found, want)
		}
	}
}
