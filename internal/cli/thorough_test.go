package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/doctor"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/parity"
	"github.com/gully/gully/internal/testbed"
)

func TestAThoroughDoctorWithoutOpenGLReportsOnTheCPU(t *testing.T) {
	t.Chdir(t.TempDir())
	defer func(open func() (gpu.Device, error)) { gpu.Open = open }(gpu.Open)
	gpu.Open = func() (gpu.Device, error) { return nil, errors.New("there is no driver") }
	kernelWorkloads = func() []parity.Workload { return parity.Workloads()[len(parity.Workloads())-1:] }
	defer func() { kernelWorkloads = parity.Workloads }()
	create("gully-report.json", []byte("an earlier one"))
	out, said := gully(t, "doctor --thorough --size 32")
	var report doctor.Report
	testbed.Must(0, json.Unmarshal(content("gully-report-2.json"), &report))
	if report.GPU != nil || report.NoGPU != "there is no driver" || len(report.Kernels) == 0 || !report.Timings[0].CPU.Finished {
		t.Errorf("the report is %+v", report)
	}
	if !strings.Contains(out, "only the CPU was timed: there is no driver") || !strings.Contains(said, "timing 32x32") ||
		!strings.Contains(said, "wrote gully-report-2.json") || string(content("gully-report.json")) != "an earlier one" {
		t.Errorf("it says %s%s", out, said)
	}
}

func TestAThoroughDoctorThatCannotEndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]int{
		"doctor --report r.json": statusUsage, "doctor --size 64": statusUsage, "doctor --thorough --size 0": statusUsage,
		"doctor --thorough --device unplugged": statusUsage, "doctor --thorough --report nowhere/r.json": statusFailed,
	} {
		if status, _, said := try(t.Context(), line); status != want || strings.Contains(said, "recording") {
			t.Errorf("%s ends with %d, and says %s", line, status, said)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if status, _, said := try(ctx, "doctor --thorough"); status != statusInterrupted {
		t.Errorf("an interrupt ends with %d, and says %s", status, said)
	}
	if left := testbed.Must(os.ReadDir(".")); len(left) > 0 {
		t.Errorf("it leaves %v", left)
	}
}

func TestAShaderThatDiffersIsNamedAndIsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	var out strings.Builder
	c := &cobra.Command{}
	c.SetContext(t.Context())
	c.SetOut(&out)
	c.SetErr(&out)
	err := deliver(c, &doctor.Report{GPU: &doctor.GPU{}, Kernels: []doctor.Kernel{
		{Name: "water.flow", Shader: doctor.Check{Verdict: doctor.Same}},
		{Name: "water.rain", Shader: doctor.Check{Verdict: doctor.Differs, Detail: "in depth"}},
	}}, "r.json")
	said := strings.Join(strings.Fields(out.String()), " ")
	if err == nil || !strings.Contains(said, "shaders 1 of 2 give the bits of the plain Go differs water.rain: in depth") ||
		!strings.Contains(string(content("r.json")), `"verdict": "differs"`) {
		t.Errorf("it ends with %v, and says %s", err, said)
	}
}
