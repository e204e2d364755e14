package document

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
)

func TestTheRecoveryCopyIsFreshWhenABuildOpensTheGPU(t *testing.T) {
	folder := t.TempDir()
	d := newPreview(t, Options{Recovery: folder, AutosaveEvery: time.Hour})
	d.UseBackend("auto")
	d.idle()
	copies, open := make(chan []string, 1), gpu.Open
	defer func() { gpu.Open = open }()
	var seed string
	gpu.Open = func() (gpu.Device, error) { // a driver could end the program from here on
		files := testbed.Must(filepath.Glob(filepath.Join(folder, "*", "*.gully")))
		for _, file := range files {
			seed = testbed.Must(project.Read(file)).Takes[0].Checkpoint.Recipe().Get(recipes.SeedKey)
		}
		copies <- files
		return open()
	}
	d.SetValue(recipes.SeedKey, "77")
	d.build("200")
	if files := <-copies; len(files) != 1 || seed != "77" {
		t.Errorf("the recovery copies are %v, with the seed %q", files, seed)
	}
}

func TestARunMovesToTheChosenDevice(t *testing.T) {
	testbed.NeedGL(t)
	d, label := newPreview(t, Options{}), testbed.Must(gpu.Adapters())[0].Label
	d.UseBackend("gpu")
	d.Step()
	before := d.idle()
	d.UseDevice(label)
	if after := d.idle(); after.Device != label || after.Choice != "gpu" || !same(before, after) {
		t.Errorf("it is on %q, chosen as %q", after.Backend, after.Device)
	}
	d.UseDevice("Unplugged 9000")
	d.hear("there is no graphics device")
	if after := d.idle(); after.Device != label || !same(before, after) {
		t.Errorf("after a wrong choice it is on %q, chosen as %q", after.Backend, after.Device)
	}
}
