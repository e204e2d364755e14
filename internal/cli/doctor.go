package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Say what Gully can use on this machine",
		Example: "gully doctor",
		Args:    arguments(0, 0),
		RunE: runPromptly(func(c *cobra.Command, _ []string) error {
			rows := [][]string{{"gully", fmt.Sprintf("%s, %s, %s/%s", assets.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)}}
			for _, backend := range []string{"cpu", "gpu", "auto"} {
				rows = append(rows, []string{backend, examine(backend)})
			}
			view := "works"
			if renderer, err := render.New(); err != nil {
				view = fmt.Sprintf("top-down only: %v", err)
			} else {
				renderer.Close()
			}
			printTable(c, append(rows, []string{"3D view", view}))
			return nil
		}),
	}
}

func examine(backend string) string {
	engine, err := sim.NewEngine(sim.Options{Backend: backend})
	if err != nil {
		return err.Error()
	}
	defer engine.Close()
	report := engine.Report()
	switch {
	case backend == "auto":
		return "takes the " + document.DescribeBackend(report)
	case backend == "cpu":
		return fmt.Sprintf("%s; %d threads; SIMD %s", report.Device, report.Threads, report.SIMD)
	case gpu.IsSoftware(report.Device):
		return report.Device + "; passed the self-check, but is a software driver and slower than the CPU back end"
	}
	return report.Device + "; passed the self-check"
}
