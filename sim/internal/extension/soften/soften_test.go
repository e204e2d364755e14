// The process is the developers' example. Only these tests register it.
package soften_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
	"github.com/gully/gully/sim/internal/extension/soften"
	"github.com/gully/gully/sim/internal/process/registry"
)

func TestMain(m *testing.M) {
	registry.All = append(registry.All, &soften.Process)
	m.Run()
}

func run(t *testing.T, backend, settings string, source *sim.Heightmap) ([]float32, sim.Report) {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: backend}))
	defer e.Close()
	recipe := testbed.Must(sim.ParseRecipe([]byte(settings + "\nstage = [{process = 'soften', passes = 30}]")))
	testbed.Must(0, e.Start(recipe, source))
	testbed.Must(0, e.Advance(t.Context(), 1))
	return testbed.Must(e.Snapshot()).Heightmap().Values, e.Report()
}

func TestAWaveFadesAsTheSchemeSays(t *testing.T) {
	const side, height = 64, 100
	wave := &sim.Heightmap{Width: side, Height: side, CellSize: 10, Values: make([]float32, side*side)}
	for i := range wave.Values {
		wave.Values[i] = float32(height * math.Sin(2*math.Pi*float64(i%16)/16))
	}
	left := math.Pow(1-2*0.1*(1-math.Cos(2*math.Pi/16)), 30)
	heights, _ := run(t, "cpu", "terrain.edges = 'wrap'", wave)
	for i, got := range heights {
		if want := left * float64(wave.Values[i]); math.Abs(float64(got)-want) > 1e-3 {
			t.Fatalf("cell %d is at %g m, want %g", i, got, want)
		}
	}
}

func TestItKeepsItsMassAndItsBitsEverywhere(t *testing.T) {
	for _, settings := range []string{"", "terrain.sea = 500", "terrain.edges = 'fixed'", "terrain.edges = 'closed'"} {
		settings += "\nterrain.size = 75"
		var want []float32
		var report sim.Report
		simd.Without(func() { want, report = run(t, "cpu", settings, nil) })
		ledger := report.Volume
		if ledger.Eroded == 0 || math.Abs(ledger.Eroded-ledger.Deposited-ledger.Exported) > 1e-9*ledger.Eroded {
			t.Errorf("%s: the ledger is %+v", settings, ledger)
		}
		testbed.OnBothBackends(t, func(t *testing.T, backend string) {
			got, its := run(t, backend, settings, nil)
			if !slices.Equal(got, want) || its.Volume != ledger || its.Backend != backend {
				t.Errorf("%s: the result differs from that of plain Go", settings)
			}
		})
	}
}

func TestThePageShowsThisFile(t *testing.T) {
	page := string(testbed.Must(os.ReadFile("../../../../docs/developers/new-process.md")))
	if !strings.Contains(page, "```go\n"+string(testbed.Must(os.ReadFile("soften.go")))+"```\n") {
		t.Error("copy soften.go into docs/developers/new-process.md")
	}
}
