package cli

import (
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
)

func TestDoctorListsTheDevicesThatCanBeChosen(t *testing.T) {
	testbed.NeedGL(t)
	inScratch(t)
	name := testbed.Must(gpu.Adapters())[0].Name
	if out, _ := gully(t, "doctor"); !strings.Contains(out, "gpu 1    "+name) {
		t.Errorf("doctor says %s", out)
	}
	const job = "erode --size 32 --stage thermal -o a.png "
	if _, stderr := gully(t, job+"--backend gpu --device 1"); !strings.Contains(stderr, "on the GPU: "+name) {
		t.Errorf("--device 1 says %s", stderr)
	}
	if _, stderr := gully(t, job+"--device 1"); gpu.IsSoftware(name) && !strings.Contains(stderr, "is a software driver") {
		t.Errorf("auto leaves the chosen device with no reason: %s", stderr)
	}
	if status, _, stderr := try(t.Context(), job+"--device unplugged"); status != statusUsage || !strings.Contains(stderr, "use 1 for ") {
		t.Errorf("an unknown device ends with %d, and says %s", status, stderr)
	}
}
