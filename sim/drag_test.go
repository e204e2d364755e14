package sim_test

import (
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestAnEngineThatHasSeenOtherWorksLaysTheSameMaps(t *testing.T) {
	r := with(worksLevel(), "terrain.size", "96", "climb.enabled", "false")
	e := started(on("cpu"), r, nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	testbed.Must(e.Snapshot(sim.Layers()...))
	for _, change := range [][]string{
		{"coast.points", "[[2300, 2280], [1500, 2600]]"}, {"village.height", "90"}, {"tarn.depth", "4"},
		{"coast.width", "9"},
	} {
		r = with(r, change...)
		got := revise(e, r, nil)
		fresh := started(on("cpu"), r, nil)
		check(fresh.Advance(forever, 1))
		want := testbed.Must(fresh.Snapshot(sim.Layers()...))
		fresh.Close()
		sameBits(t, change[0], got.Heightmap().Values, want.Heightmap().Values)
		for _, layer := range []string{"water", "flow"} {
			sameBits(t, change[0]+": "+layer, got.Layer(layer), want.Layer(layer))
		}
	}
}
