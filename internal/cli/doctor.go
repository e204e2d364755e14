package cli

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/tool"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func doctorCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "doctor",
		Short:   "Say what Gully can use on this machine",
		Example: "gully doctor\ngully doctor --thorough",
		Args:    arguments(0, 0),
	}
	thorough := addThoroughFlags(c)
	c.RunE = func(*cobra.Command, []string) error {
		if thorough.wanted {
			return thorough.run(c)
		}
		if err := thorough.checkUnused(c); err != nil {
			return err
		}
		return interruptibly(c.Context(), func() error {
			printTable(c, examineMachine())
			return nil
		})
	}
	return c
}

func examineMachine() [][]string {
	version := fmt.Sprintf("%s, %s, %s/%s", assets.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	rows := [][]string{{"gully", version}, {"cpu", examineCPU()}}
	rows = append(rows, examineDevices()...)
	rows = append(rows, []string{"auto", examineAuto()})
	if available := memory.Available(); available > 0 {
		rows = append(rows, []string{"memory", memory.FormatBytes(available) + " is available"})
	}
	view := "works"
	if renderer, err := render.New(); err != nil {
		view = fmt.Sprintf("top-down only: %v", err)
	} else {
		renderer.Close()
	}
	return slices.Concat(rows, [][]string{{"3D view", view}}, examineTools())
}

// examineTools only looks for them, and runs none.
func examineTools() (rows [][]string) {
	for _, t := range tool.All {
		path, found := t.Find()
		if !found {
			path = t.Name + " is not on the PATH; install " + t.Project
		}
		rows = append(rows, []string{"tool", path + ", for " + t.Use})
	}
	return rows
}

func reportOn(options sim.Options) (sim.Report, error) {
	engine, err := sim.NewEngine(options)
	if err != nil {
		return sim.Report{}, err
	}
	defer engine.Close()
	return engine.Report(), nil
}

func examineCPU() string {
	report, err := reportOn(sim.Options{Backend: "cpu"})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s; %d threads; SIMD %s", report.Device, report.Threads, report.SIMD)
}

func examineAuto() string {
	report, err := reportOn(sim.Options{})
	if err != nil {
		return err.Error()
	}
	return "takes the " + job.DescribeBackend(report)
}

// examineDevices has a row for each, with the number that --device takes.
func examineDevices() (rows [][]string) {
	adapters, err := gpu.Adapters()
	if err != nil {
		return [][]string{{"gpu", err.Error()}}
	}
	for i, adapter := range adapters {
		verdict := "passed the self-check with the CPU's bits"
		switch report, err := reportOn(sim.Options{Backend: "gpu", Device: adapter.Label}); {
		case err != nil:
			verdict = err.Error()
		case report.Inexact:
			verdict = "its results differ slightly from the CPU's, so only --backend gpu takes it"
		case adapter.Kind == gpu.Software:
			verdict += ", but is slower than the CPU back end"
		}
		about := fmt.Sprintf("%s; %s; %s", adapter.Name, adapter.Kind, verdict)
		rows = append(rows, []string{fmt.Sprint("gpu ", i+1), about})
	}
	return rows
}
