package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/sim"
)

var backends = []string{"auto", "cpu", "gpu"}

func addEngineFlags(c *cobra.Command) *sim.Options {
	options := &sim.Options{}
	c.Flags().Func("backend", "the `NAME` of what erodes: cpu, gpu, or auto, "+
		"which takes a hardware GPU that gives the same result (default auto)", func(text string) error {
		options.Backend = strings.ToLower(strings.TrimSpace(text))
		return oneOf(options.Backend, backends...)
	})
	c.Flags().Func("device", "erode on this `GPU`: its number in doctor's list, "+
		"or a part of its name (default: a discrete one)", func(text string) error {
		options.Device = text
		options.Backend = cmp.Or(options.Backend, "auto") // or a project that was made on the CPU would stay there
		return checkDevice(text)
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

// checkDevice refuses a choice that fits no device, before any work is done.
func checkDevice(choice string) error {
	if strings.TrimSpace(choice) == "" {
		return errors.New("give a number or a name from the list of gully doctor")
	}
	adapters, err := gpu.Adapters()
	if err == nil {
		_, err = gpu.Choose(adapters, choice)
	}
	return err
}
