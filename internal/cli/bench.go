package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/bench"
	"github.com/gully/gully/internal/job"
)

func benchCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "bench",
		Short:   "Time each process on the CPU, and on a hardware GPU if there is one",
		Example: "gully bench\ngully bench --backend cpu --threads 1 --size 1024 --json",
		Args:    arguments(0, 0),
	}
	asJSON := c.Flags().Bool("json", false, "print the figures as one JSON object")
	size := c.Flags().Int("size", bench.UsualSize, "erode noise of `N`×N cells")
	topic(c, "Measuring")
	options := addEngineFlags(c)
	c.RunE = runInterruptibly(func(*cobra.Command, []string) error {
		suite, err := bench.New(*size)
		if err != nil {
			return job.Usagef("--size: %w", err)
		}
		result, err := suite.Run(c.Context(), *options, func(text string) { note(c, text) })
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(c, result)
		}
		note(c, fmt.Sprintf("on %dx%d cells; an update is a drop's step, or a cell's pass; "+
			"plain Go is one thread without vector instructions", result.Size, result.Size))
		printTable(c, benchRows(result))
		return nil
	})
	return c
}

func benchRows(result bench.Result) [][]string {
	rows := [][]string{{"process", "M updates/s", "ns each", "× plain Go", "GB/s", "of bandwidth", "back end"}}
	for _, backend := range result.Backends {
		for _, p := range backend.Processes {
			var share string
			if backend.Bandwidth > 0 {
				share = fmt.Sprintf("%.0f%% of %.1f GB/s", 100*p.BandwidthShare, backend.Bandwidth/1e9)
			}
			rows = append(rows, []string{
				p.Name, fmt.Sprintf("%.1f", p.Rate/1e6), fmt.Sprintf("%.3g", 1e9/p.Rate),
				fmt.Sprintf("%.1f", p.PlainRatio), fmt.Sprintf("%.1f", p.Rate*float64(p.Bytes)/1e9),
				share, backend.Description,
			})
		}
	}
	return rows
}
