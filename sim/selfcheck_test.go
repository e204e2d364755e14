package sim_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// disguised is a real device under another name, whose dispatches a test can watch or spoil.
type disguised struct {
	gpu.Device
	name    string
	replace func(kernel *gpu.Kernel) *gpu.Kernel // nil from it leaves the dispatch out
}

func (d disguised) Name() string { return d.name }

func (d disguised) Dispatch(kernel *gpu.Kernel, columns, rows int, call *gpu.Call) {
	if kernel = d.replace(kernel); kernel != nil {
		d.Device.Dispatch(kernel, columns, rows, call)
	}
}

// reportOn starts an engine on a machine that has only this device.
func reportOn(backend string, device disguised) (sim.Report, error) {
	defer func(open func() (gpu.Device, error)) { gpu.Open = open }(gpu.Open)
	gpu.Open = func() (gpu.Device, error) { return &device, nil }
	e, err := sim.NewEngine(on(backend))
	if err != nil {
		return sim.Report{}, err
	}
	defer e.Close()
	return e.Report(), nil
}

// Package parity shows that the self-check dispatches every kernel that the engine does.
func TestTheSelfCheckMissesEachOfItsShaders(t *testing.T) {
	device := sim.Lend(openDevice(t, gpu.Limits{Blocks: 8})) // all that OpenGL 4.3 promises
	var shaders []*gpu.Kernel
	dispatches := 0
	began := time.Now()
	report := testbed.Must(reportOn("auto", disguised{device, t.Name(), func(kernel *gpu.Kernel) *gpu.Kernel {
		dispatches++
		if !slices.Contains(shaders, kernel) {
			shaders = append(shaders, kernel)
		}
		return kernel
	}}))
	t.Log("the self-check takes", time.Since(began), "for", dispatches, "dispatches of", len(shaders), "shaders")
	if report.Device != t.Name() || report.Inexact {
		t.Fatalf("a sound device is not taken: %s", report.Fallback)
	}
	for _, kernel := range shaders {
		careless := disguised{device, "a driver without " + kernel.Name, func(asked *gpu.Kernel) *gpu.Kernel {
			if asked == kernel {
				return nil
			}
			return asked
		}}
		if report := testbed.Must(reportOn("auto", careless)); report.Device == careless.name {
			t.Errorf("%s passes the self-check; give it a trial that depends on that", careless.name)
		}
	}
	within(t, "the self-check's dispatches", float64(dispatches), 1, 5000)
}

func TestOnlyTheCPUsBitsPassForAuto(t *testing.T) {
	device := sim.Lend(openDevice(t, gpu.Limits{}))
	for _, c := range []struct {
		factor         string
		takenWhenAsked bool
	}{{"1.001", true}, {"1.5", false}} {
		var spoilt *gpu.Kernel
		off := disguised{device, fmt.Sprint("a driver that is off by ", c.factor), func(kernel *gpu.Kernel) *gpu.Kernel {
			if kernel.Name != "slide.softCell" {
				return kernel
			}
			if spoilt == nil { // it scales the slope that stands, and the soil that creeps
				copied := *kernel
				copied.Source = "#define quotient(a, b) (quotient(a, b) * " + c.factor + ")\n" + kernel.Source
				spoilt = &copied
			}
			return spoilt
		}}
		if report := testbed.Must(reportOn("auto", off)); report.Device == off.name {
			t.Errorf("auto takes %s", off.name)
		}
		if report, err := reportOn("gpu", off); (err == nil) != c.takenWhenAsked || report.Inexact != c.takenWhenAsked {
			t.Errorf("gpu on %s gives %+v, and %v", off.name, report, err)
		}
	}
}

func TestAutoLeavesASoftwareDriverUntried(t *testing.T) {
	warp := disguised{sim.Lend(openDevice(t, gpu.Limits{})), "D3D12 (Microsoft Basic Render Driver)", func(*gpu.Kernel) *gpu.Kernel {
		t.Error("it is given work")
		return nil
	}}
	if report := testbed.Must(reportOn("auto", warp)); report.Backend != "cpu" || report.Fallback != "" {
		t.Errorf("the report is %+v", report)
	}
}
