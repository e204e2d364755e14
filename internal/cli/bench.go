package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/bench"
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
	c.RunE = runPromptly(func(*cobra.Command, []string) error {
		suite, err := bench.New(*size)
		if err != nil {
			return usagef("--size: %w", err)
		}
		result, err := suite.Run(c.Context(), *options, func(text string) { note(c, text) })
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(c, result)
		}
		rows := [][]string{{"process", "M updates/s", "ns each", "× plain Go", "GB/s", "of bandwidth", "back end"}}
		for _, backend := range result.Backends {
			for _, r := range backend.Processes {
				var share string
				if backend.Bandwidth > 0 {
					share = fmt.Sprintf("%.0f%% of %.1f GB/s", 100*r.BandwidthShare, backend.Bandwidth/1e9)
				}
				rows = append(rows, []string{r.Name, fmt.Sprintf("%.1f", r.Rate/1e6), fmt.Sprintf("%.3g", 1e9/r.Rate),
					fmt.Sprintf("%.1f", r.PlainRatio), fmt.Sprintf("%.1f", r.Rate*float64(r.Bytes)/1e9), share, backend.Description})
			}
		}
		note(c, fmt.Sprintf("on %dx%d cells; an update is a drop's step, or a cell's pass; plain Go is one thread without AVX2", result.Size, result.Size))
		printTable(c, rows)
		return nil
	})
	return c
}
