package sim_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func preset(name string, pairs ...string) *sim.Recipe {
	return with(testbed.Must(sim.Preset(name)), pairs...)
}

func pyramidPresets() []string {
	return slices.DeleteFunc(sim.Presets(), func(name string) bool { return preset(name).Get("scales.enabled") != "true" })
}

// fineness is the RMS of what a map has beyond the mean of each cell's four neighbours, in cell widths.
// Enlarging a map k times with a smooth filter divides it by about k.
func fineness(m sim.Heightmap) float64 {
	var bends []float64
	for y := 1; y < m.Height-1; y++ {
		for i := y*m.Width + 1; i < (y+1)*m.Width-1; i++ {
			bends = append(bends, float64(m.Values[i]-(m.Values[i-1]+m.Values[i+1]+m.Values[i-m.Width]+m.Values[i+m.Width])/4)/m.CellSize)
		}
	}
	return testbed.RMS(bends)
}

func TestAPreviewIsTheFinalResult(t *testing.T) {
	t.Parallel()
	for i, name := range pyramidPresets() {
		pairs := [][2]int{{512, 725}}
		if thorough {
			pairs = [][2]int{{512, 2048}, {505, 2017}}
		} else if i == 0 {
			pairs = [][2]int{{505, 2017}}
		}
		for _, sizes := range pairs {
			t.Run(fmt.Sprint(name, sizes), func(t *testing.T) {
				e := started(on("cpu"), preset(name, "terrain.size", fmt.Sprint(sizes[0])), nil)
				defer e.Close()
				check(e.Advance(forever, 1))
				preview := testbed.Must(e.Snapshot(sim.Layers()...))
				check(e.Resize(sizes[1]))
				check(e.Advance(forever, 1))
				build := testbed.Must(e.Snapshot(sim.Layers()...))
				compareSizes(t, preview, build)

				small := preview.Heightmap()
				enlarged, _, err := sim.Prepare(with(cycle, "terrain.size", fmt.Sprint(sizes[1])), &small)
				check(err)
				if sizes[1] > 2000 {
					within(t, "fine relief over an enlargement's", fineness(build.Heightmap())/fineness(enlarged.Heightmap()), 2, 100)
				}
			})
		}
	}
}

func compareSizes(t *testing.T, preview, build *sim.Snapshot) {
	for layer, least := range map[string]float64{"change": 0.99, "flow": 0.9, "wear": 0.9, "deposit": 0.9} {
		within(t, layer+": correlation", testbed.Correlation(averaged(preview.Layer(layer), 64), averaged(build.Layer(layer), 64)), least, 1.000001)
	}
	for _, layer := range []string{"wear", "deposit"} {
		mean := func(s *sim.Snapshot) float64 { return total(s.Layer(layer)) / float64(len(s.Layer(layer))) }
		within(t, layer+": the build's mean over the preview's", mean(build)/mean(preview), 0.8, 1.2)
	}
	small, gap := averaged(preview.Layer("change"), 64), averaged(build.Layer("change"), 64)
	for i := range gap {
		gap[i] -= small[i]
	}
	within(t, "change: difference", testbed.RMS(gap)/testbed.RMS(small), 0, 0.12)
}

// measure runs the independent script that GULLY_TEST_STATS names.
func measure(t *testing.T, m sim.Heightmap) (stats map[string]float64) {
	path := filepath.Join(t.TempDir(), "map.r32")
	check(os.WriteFile(path, testbed.Must(binary.Append(nil, binary.LittleEndian, m.Values)), 0o600))
	out, err := exec.Command("/usr/bin/python3", "-B", os.Getenv("GULLY_TEST_STATS"), path, "--cell", fmt.Sprint(m.CellSize), "--size", fmt.Sprint(m.Width, "x", m.Height)).CombinedOutput()
	if err != nil || json.Unmarshal(out, &stats) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return stats
}

func TestRiverCutPresetsMeasureLikeRealTerrain(t *testing.T) {
	t.Parallel()
	if os.Getenv("GULLY_TEST_STATS") == "" {
		t.Skip("GULLY_TEST_STATS is not set, so there is no script to measure terrain with")
	}
	seeds := 1
	if thorough {
		seeds = 12
	}
	for _, name := range []string{"alpine", "badlands", "hills"} {
		for seed := range seeds {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				stats := measure(t, erode(on("cpu"), preset(name, "terrain.size", "1024", "terrain.seed", fmt.Sprint(seed+1)), nil).last.Heightmap())
				within(t, "undrained", stats["undrained_share"], 0, 0.08)
				within(t, "concavity", stats["concavity"], 0.15, 0.7)
				within(t, "4-fold", stats["aspect_4fold"], 0, 0.1)
				within(t, "spikes", stats["spikes"], 0, 0)
			})
		}
	}
}

func TestDetailKeepsTheLandformsOfARealElevationModel(t *testing.T) {
	t.Parallel()
	source := load(t, "heightmaps/mackay_gray16_interlaced.png")
	side := 280 // cells of its north-west corner
	if thorough {
		side = source.Width
	}
	part := &sim.Heightmap{Width: side, Height: side, FullScale: source.FullScale}
	for y := range side {
		part.Values = append(part.Values, source.Values[y*source.Width:][:side]...)
	}
	o := erode(on("cpu"), preset("detail", "terrain.cell", "30", "terrain.height_min", "1732", "terrain.height_max", "3646", "terrain.size", fmt.Sprint(4*side)), part)
	moves := averaged(o.last.Layer("change"), side*30/1000+1)
	relief := float64(slices.Max(o.before) - slices.Min(o.before))
	within(t, "the greatest move of a 1 km average, over the relief", max(slices.Max(moves), -slices.Min(moves))/relief, 0, 0.02)
	enlarged := o.last.Heightmap()
	enlarged.Values = o.before
	within(t, "fine relief over the source's", fineness(o.last.Heightmap())/fineness(enlarged), 1.5, 100)
}

func TestPresetsTileKeepLocksAndTakeFiles(t *testing.T) {
	t.Parallel()
	const side = 190
	hills := scaled(97, 61, 40, func(x, y float64) float64 { return 900 + 200*math.Sin(x/500)*math.Cos(y/400) + x/20 })
	road := painted("lock", 700, 500, func(x, y float64) float64 { return whiteIf(math.Abs(y-0.4*x) < 0.02) })
	for _, name := range sim.Presets() {
		t.Run(name, func(t *testing.T) {
			recipe := preset(name, "terrain.size", fmt.Sprint(side))
			if name == "rainfall" {
				recipe = with(recipe, "storm.strength", "0.2")
			}
			tile := erode(on("cpu"), with(recipe, "terrain.edges", "wrap"), nil)
			checkSeams(t, "noise", tile.before, side)
			checkSeams(t, "eroded", tile.after, side)

			o := erodeMasked(on("cpu"), with(recipe, "lock_mask.feather", "150"), hills, road)
			m := o.last.Heightmap()
			within(t, "the change in metres", testbed.RMS(o.change(0)), 0.1, 250)
			for x := range m.Width {
				on := int((0.3+0.4*(float64(x)+0.5)/float64(m.Width))*float64(m.Height))*m.Width + x
				if o.after[on] != o.before[on] {
					t.Fatalf("the road in column %d moved from %g to %g m", x, o.before[on], o.after[on])
				}
				// The road is four cells wide, and its banks slope at 0.5 at most.
				for rows := -12; rows <= 12; rows++ {
					if bank := o.last.Layer("change")[on+rows*m.Width]; math.Abs(float64(bank)) > 0.5*max(math.Abs(float64(rows))-1, 0)*m.CellSize {
						t.Fatalf("the ground %d rows from the road in column %d moved by %g m", rows, x, bank)
					}
				}
			}
		})
	}
}

// checkSeams compares the bends across each seam with those of the lines beside it.
func checkSeams(t *testing.T, what string, values []float32, side int) {
	for _, steps := range [][2]int{{1, side}, {side, 1}} {
		bend := func(line int) (sum float64) {
			for i := range side {
				at := func(line int) float32 { return values[(line+side)%side*steps[0]+i*steps[1]] }
				sum += math.Abs(float64(at(line-1) - 2*at(line) + at(line+1)))
			}
			return sum
		}
		var beside float64
		for line := 2; line < 8; line++ {
			beside += (bend(line) + bend(side-1-line)) / 12
		}
		within(t, what+": the seam's bend over its neighbours'", (bend(0)+bend(side-1))/2/(beside+1e-9), 0, 1.4)
	}
}

func TestEveryMainControlShowsAndSurvivesSaving(t *testing.T) {
	t.Parallel()
	for _, name := range sim.Presets() {
		recipe := preset(name, "terrain.size", "256", "terrain.aspect", "6")
		switch name {
		case "rainfall":
			recipe = with(recipe, "terrain.size", "100")
		case "detail": // its second level
			recipe = with(recipe, "terrain.size", "725", "terrain.aspect", "30")
		}
		controls, saved := recipe.Controls(), testbed.Must(sim.ParseRecipe(recipe.TOML()))
		if len(controls) < 4 || len(controls) > 6 || recipe.Get("preset.name") != name || fmt.Sprint(saved.Controls()) != fmt.Sprint(controls) {
			t.Errorf("%s has the controls %v, and after saving %v", name, controls, saved.Controls())
		}
		usual := erode(on("cpu"), saved, nil)
		for _, p := range controls {
			value := p.SliderMax // or the other end, if that is further
			if now, err := strconv.ParseFloat(recipe.Get(p.Key), 64); err != nil {
				value = p.SliderMin // of an automatic height
				if p.Log {
					value = 500 // an automatic feature size
				}
			} else if now > (p.SliderMin+p.SliderMax)/2 {
				value = p.SliderMin
			}
			text := fmt.Sprint(value)
			if p.Switch {
				text = fmt.Sprint(recipe.Get(p.Key) == "false")
			}
			moved := erode(on("cpu"), with(recipe, p.Key, text), nil)
			if shown := testbed.RMS(testbed.Change(usual.after, moved.after, usual.width, 0)) / testbed.RMS(usual.change(0)); !(shown > 0.005) {
				t.Errorf("%s: %s = %g changes the result by only %.2g", name, p.Label, value, shown)
			}
		}
	}
}

func TestBadControlsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`control = 3`:                                            "[[control]]",
		`control = [{label = "x"}]`:                              "control 1: it has no key",
		`control = [{key = "nothing.years"}]`:                    `no key "nothing.years"`,
		`control = [{key = "thermal.angle", min = 3}]`:           "a min and a greater max",
		`control = [{key = "thermal.angle", min = 3, max = 95}]`: "max: 95 is out of range",
		`control = [{key = "thermal.angle", colour = 1}]`:        `no key "colour"`,
		`preset.title = "x"`:                                     "name, help, palette",
		`terrain = {sea = 3, flood = 0.5}`:                       "both sea and flood",
	} {
		if _, err := sim.ParseRecipe([]byte(text + "\nstage = [{process = 'thermal'}]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
	recipe := testbed.Must(sim.ParseRecipe([]byte("control = [{key = 'Thermal.Angle'}]\nstage = [{process = 'thermal'}, {process = 'water'}]")))
	if left := testbed.Must(recipe.RemoveStage("thermal")).Controls(); len(left) != 0 || len(recipe.Controls()) != 1 {
		t.Errorf("without its stage the control is %v, and with it %v", left, recipe.Controls())
	}
}

func TestFloodingIsAShareOfTheRelief(t *testing.T) {
	ramp := shape(20, 20, func(x, _ float64) float64 { return 500 + 10*x }) // 405 to 595 m
	for recipe, want := range map[*sim.Heightmap]float64{ramp: 405 + 0.25*190, nil: 0.25 * 2000} {
		e := started(on("cpu"), with(cycle, "terrain.size", "20", "terrain.flood", "0.25"), recipe)
		within(t, "the sea's level", e.Values()["terrain.sea"], want-1e-6, want+1e-6)
		e.Close()
	}
}
