package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/sim"
)

var backends = []string{"auto", "cpu", "gpu"}

// addEngineFlags returns the options that the flags will fill.
func addEngineFlags(c *cobra.Command) *sim.Options {
	options := &sim.Options{}
	c.Flags().Func("backend", "the `NAME` of what erodes: cpu, gpu, or auto, which takes a hardware GPU (default auto)", func(text string) error {
		options.Backend = strings.ToLower(strings.TrimSpace(text))
		return oneOf(options.Backend, backends...)
	})
	c.Flags().Func("threads", "use `N` threads on the CPU (default: one for each core)", func(text string) (err error) {
		const most = 256
		if options.Threads, err = strconv.Atoi(text); err != nil || options.Threads < 0 || options.Threads > most {
			return fmt.Errorf("use 1 to %d, or 0 for all cores", most)
		}
		return nil
	})
	topic(c, "Hardware")
	return options
}
