// Package registry lists the processes.
package registry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/debris"
	"github.com/gully/gully/sim/internal/process/droplets"
	"github.com/gully/gully/sim/internal/process/filter"
	"github.com/gully/gully/sim/internal/process/glacier"
	"github.com/gully/gully/sim/internal/process/hillslope"
	"github.com/gully/gully/sim/internal/process/rainfall"
	"github.com/gully/gully/sim/internal/process/rivers"
	"github.com/gully/gully/sim/internal/process/rock"
	"github.com/gully/gully/sim/internal/process/snow"
	"github.com/gully/gully/sim/internal/process/thermal"
	"github.com/gully/gully/sim/internal/process/water"
)

// All is the one place that a new process is added to.
var All = []*process.Process{
	&rainfall.Process,
	&droplets.Process,
	&thermal.Process,
	&hillslope.Process,
	&water.Process,
	&rivers.Process,
	&rock.Process,
	&debris.Process,
	&snow.Process,
	&glacier.Process,
	&filter.Terrace,
	&filter.Warp,
	&filter.Curve,
	&filter.Clamp,
	&filter.Blur,
	&filter.Sharpen,
	&filter.Drain,
}

// Find ignores case and surrounding space. Its error lists the names that there are.
func Find(name string) (*process.Process, error) {
	var names []string
	for _, p := range All {
		if p.Name == strings.ToLower(strings.TrimSpace(name)) {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("there is no process %q; use one of %s", name, strings.Join(names, ", "))
}

// NamesOf lists in words those that pass a test, from the end of the registry.
func NamesOf(test func(p *process.Process) bool) string {
	var names []string
	for _, p := range slices.Backward(All) {
		if test(p) {
			names = append(names, p.Name)
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}
