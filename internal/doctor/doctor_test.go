package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/parity"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// No engine dispatches these, so the driver that gets them wrong passes the self-check.
const rejected, skipped, endless = "rowmath.multiply", "rowmath.scale", "rowmath.mix"

// flawed rejects one shader, leaves one out, and does not come back from a third until the test ends.
type flawed struct {
	gpu.Device
	ended <-chan struct{}
	err   error
}

func (f *flawed) Err() error { return cmp.Or(f.err, f.Device.Err()) }

func (f *flawed) Dispatch(shader *gpu.Kernel, columns, rows int, call *gpu.Call) {
	switch {
	case f.err != nil, shader.Name == skipped:
	case shader.Name == rejected:
		f.err = errors.New("the driver rejected it: /home/jo/.cache/shader:3 has an error")
	case shader.Name == endless:
		<-f.ended
	default:
		f.Device.Dispatch(shader, columns, rows, call)
	}
}

func options(limits Limits) Options {
	isOther := func(w parity.Workload) bool { return w.Name != "masks, pictures and maps, open edges" }
	return Options{
		Threads: 1, Sizes: []int{48}, Limits: limits, Workloads: slices.DeleteFunc(parity.Workloads(), isOther),
		Progress: func(string, int, int) {},
	}
}

func replaceDevice(t *testing.T, open func() gpu.Device) {
	testbed.NeedGL(t) // for its name
	usual := gpu.Open
	t.Cleanup(func() { gpu.Open = usual })
	gpu.Open = func() (gpu.Device, error) { return open(), nil }
}

func TestADriverThatFailsSomeShadersHasTheRestReported(t *testing.T) {
	replaceDevice(t, func() gpu.Device { return &flawed{Device: kernel.NewEmulator(t.Name()), ended: t.Context().Done()} })
	limits := UsualLimits
	limits.Answer = 4 * time.Second
	report := testbed.Must(Examine(t.Context(), options(limits)))
	if len(report.Kernels) != len(kernel.All()) || report.Problems != nil || !report.HasFault() || report.GPU.Driver == "" {
		t.Fatalf("the report is %+v", report)
	}
	faults := map[string]Check{
		rejected: {Failed, "rejected it: PATH has"}, skipped: {Differs, "values differ"}, endless: {Failed, "did not answer"},
	}
	for _, k := range report.Kernels {
		want := cmp.Or(faults[k.Name], Check{Verdict: Same})
		if k.Cases == 0 {
			want = noCases
		} else {
			delete(faults, k.Name)
		}
		if k.Shader.Verdict != want.Verdict || !strings.Contains(k.Shader.Detail, want.Detail) || k.Vector.IsFault() {
			t.Errorf("%+v, and not %v", k, want)
		}
	}
	if len(faults) > 0 {
		t.Errorf("there are no kernels %v", faults)
	}
	timed := map[string]Timing{}
	for _, timing := range report.Timings {
		timed[timing.Name] = timing
	}
	for _, p := range append(sim.Processes(), sim.Section{Name: PresetName}) {
		timing, isOnDevice := timed[p.Name], !p.Filter && p.Name != "rivers" && p.Name != "glacier"
		if timing.CPU == nil || timing.CPU.Updates == 0 || (timing.GPU != nil) != isOnDevice {
			t.Fatalf("%s has %+v", p.Name, timing)
		}
		if isOnDevice && (timing.GPU.Updates == 0 || timing.GPU.Finished && timing.Heights.Verdict != Same) {
			t.Errorf("%s has %+v on the device, and its heights are %v", p.Name, timing.GPU, timing.Heights)
		}
	}
}

func TestADriverThatNeverAnswersIsLeftWhenTheTimeRunsOut(t *testing.T) {
	replaceDevice(t, func() gpu.Device { return &flawed{Device: kernel.NewEmulator(t.Name()), ended: t.Context().Done()} })
	recording := kernel.Record(0, func() { rowmath.Mix(make([]float32, 2), []float32{1, 2}, []float32{3, 4}, 0.5) })
	cases := parity.Cases{ByKernel: map[string][]parity.Case{endless: {{Sample: recording.Samples[0]}}}}
	e := examination{options(Limits{Shaders: time.Second, Answer: time.Hour}), &Report{}}
	e.report.Kernels = []Kernel{{Name: endless}, {Name: endless}}
	e.checkShaders(t.Context(), cases)
	for _, k := range e.report.Kernels {
		if k.Shader != (Check{Untested, errOutOfTime.Error()}) {
			t.Errorf("the report has %+v", k)
		}
	}
}

func TestAnInterruptedExaminationIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := options(UsualLimits)
	interrupted.Progress = func(string, int, int) { cancel() }
	if _, err := Examine(ctx, interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("it ends with %v", err)
	}
}

func TestHeightsDifferOnlyIfBothRunsHaveFinished(t *testing.T) {
	host := &Run{Finished: true, digest: 1}
	for device, want := range map[*Run]string{
		nil: "", {digest: 2}: "", {Finished: true, digest: 1}: Same, {Finished: true, digest: 2}: Differs,
	} {
		report := Report{Timings: []Timing{{Heights: compareRuns(host, device)}}}
		if got := report.Timings[0].Heights.Verdict; got != want || report.HasFault() != (want == Differs) {
			t.Errorf("%+v gives %q, not %q", device, got, want)
		}
	}
}

func TestAnExplanationHasNoPaths(t *testing.T) {
	t.Setenv("HOME", "/home/Jo Bloggs")
	t.Setenv("USERPROFILE", "/home/Jo Bloggs")
	for text, want := range map[string]string{
		"cannot open /home/Jo Bloggs/lib/dri.so (no such file)": "cannot open PATH (no such file)",
		`see "C:\Users\jo\log.txt"`:                             `see "PATH"`,
		"GeForce RTX 3060/PCIe/SSE2 was reset":                  "GeForce RTX 3060/PCIe/SSE2 was reset",
	} {
		if got := explain(errors.New(text)); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
