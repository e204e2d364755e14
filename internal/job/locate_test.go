package job

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

func TestAFileIsFoundAfterItHasMovedWithItsProject(t *testing.T) {
	job := testbed.Must(filepath.EvalSymlinks(t.TempDir()))
	at := func(name string) string { return filepath.Join(job, name) }
	for _, name := range []string{"work/dem.tif", "work/maps/dem.tif", "masks/rain.png", "other/dem.tif"} {
		testbed.Must(0, os.MkdirAll(filepath.Dir(at(name)), 0o700))
		testbed.Must(0, os.WriteFile(at(name), nil, 0o600))
	}
	for name, want := range map[string]string{
		at("other/dem.tif"):        at("other/dem.tif"),
		"/old/work/dem.tif":        at("work/dem.tif"),
		"/old/name/maps/dem.tif":   at("work/maps/dem.tif"),
		"/old/masks/rain.png":      at("masks/rain.png"),
		`D:\old\maps\dem.tif`:      at("work/maps/dem.tif"),
		"/old/gone.tif":            "/old/gone.tif",
		"/old/../../other/dem.tif": "/old/../../other/dem.tif",
		"":                         "",
	} {
		if got := Locate(at("work/a.gully"), name); got != want {
			t.Errorf("%s is taken for %s, want %s", name, got, want)
		}
	}
}
