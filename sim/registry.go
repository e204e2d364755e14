package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/droplets"
	"github.com/gully/gully/sim/internal/process/hillslope"
	"github.com/gully/gully/sim/internal/process/rainfall"
	"github.com/gully/gully/sim/internal/process/rivers"
	"github.com/gully/gully/sim/internal/process/thermal"
	"github.com/gully/gully/sim/internal/process/water"
)

var registry = []*process.Process{
	&rainfall.Process,
	&droplets.Process,
	&thermal.Process,
	&hillslope.Process,
	&water.Process,
	&rivers.Process,
}

func findProcess(name string) (*process.Process, error) {
	var names []string
	for _, p := range registry {
		if p.Name == fold(name) {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("there is no process %q; use one of %s", name, strings.Join(names, ", "))
}

// fold makes names that differ only in case or surrounding space equal.
func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// processesThat lists in words those that pass a test, from the end of the registry.
func processesThat(test func(p *process.Process) bool) string {
	var names []string
	for _, p := range slices.Backward(registry) {
		if test(p) {
			names = append(names, p.Name)
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}
