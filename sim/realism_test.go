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
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// The measures come from an independent script, which lies beside the one that GULLY_TEST_STATS names.
func TestPresetsHaveTheFormsOfRealMountains(t *testing.T) {
	t.Parallel()
	if os.Getenv("GULLY_TEST_STATS") == "" {
		t.Skip("GULLY_TEST_STATS is not set, so there is no script to measure terrain with")
	}
	pools := 1
	if thorough {
		pools = 8
	}
	for _, name := range []string{"alpine", "hills", "glacial", "island"} {
		for pool := range pools {
			t.Run(fmt.Sprint(name, pool), func(t *testing.T) {
				script := filepath.Join(filepath.Dir(os.Getenv("GULLY_TEST_STATS")), "landform_stats.py")
				args := []string{"-B", script, "--cell", fmt.Sprint(10000.0 / 512), "--size", "512x512"}
				for seed := 5*pool + 1; seed <= 5*pool+5; seed++ {
					path := filepath.Join(t.TempDir(), "map.r32")
					m := erode(on("cpu"), preset(name, "terrain.size", "512", "terrain.seed", fmt.Sprint(seed)), nil).after
					check(os.WriteFile(path, testbed.Must(binary.Append(nil, binary.LittleEndian, m)), 0o600))
					args = append(args, path)
				}
				var got struct {
					Outside []string `json:"outside_real_range"`
					Crests  float64  `json:"crest_sharpness"`
				}
				out, err := exec.Command("/usr/bin/python3", args...).CombinedOutput()
				if err != nil || json.Unmarshal(out, &got) != nil {
					t.Fatalf("%v: %s", err, out)
				}
				t.Logf("%s", out)
				if name == "island" { // which rises from the sea, and so is steepest at the top
					got.Outside = slices.DeleteFunc(got.Outside, func(m string) bool { return m != "continuity_fine" && m != "continuity_coarse" })
				}
				if len(got.Outside) > 0 || name == "glacial" && got.Crests < 0.6 {
					t.Errorf("it is unlike real ground: %s", out)
				}
			})
		}
	}
}

// A winding ridge is drawn with nothing else, and the highest cell of each row must stay near it.
func TestPresetsKeepTheRidgeLineOfADesign(t *testing.T) {
	t.Parallel()
	const side, cell = 256, 40
	line := func(y float64) float64 { return 1200 * math.Sin(y/1300) }
	ridge := scaled(side, side, cell, func(x, y float64) float64 { return 1500 * math.Exp(-math.Abs(x-line(y))/2200) })
	for _, name := range []string{"alpine", "glacial", "hills", "island", "desert", "detail"} {
		after := erode(on("cpu"), preset(name), ridge).after
		var strays, crests []float64
		for y := 16; y < side-16; y++ {
			row := after[y*side:][:side]
			x := float64(slices.Index(row, slices.Max(row))) - (side-1)/2.0
			strays = append(strays, x*cell-line((float64(y)-(side-1)/2.0)*cell))
			crests = append(crests, float64(slices.Max(row)))
		}
		within(t, name+": how far the crest strays, over the map's side", testbed.RMS(strays)/(side*cell), 0, 0.02)
		within(t, name+": its height over the design's", testbed.Mean(crests)/1500, 0.7, 1.1)
	}
}

func TestAControlAtEitherEndStillGivesALandscape(t *testing.T) {
	t.Parallel()
	for _, name := range pyramidPresets() {
		recipe := preset(name, "terrain.size", "256", "terrain.aspect", "2")
		usual := erode(on("cpu"), recipe, nil).last
		low, high := usual.Range()
		for _, p := range recipe.Controls() {
			ends := []string{fmt.Sprint(p.SliderMin), fmt.Sprint(p.SliderMax)}
			if p.Switch {
				ends = []string{"false", "true"}
			}
			for _, value := range ends {
				what := fmt.Sprintf("%s, %s = %s: ", name, p.Label, value)
				s := erode(on("cpu"), with(recipe, p.Key, value), nil).last
				bottom, top := s.Range()
				m := s.Heightmap()
				within(t, what+"the relief over the usual", (top-bottom)/(high-low), 0.6, 1.5)
				within(t, what+"the fine relief over the usual", fineness(m)/fineness(usual.Heightmap()), 0.15, 3)
				within(t, what+"the sharpest peak, in cells", sharpestPeak(m.Values, m.Width)/m.CellSize, 0, 1.5)
			}
		}
	}
}

// The floors are where the preview is gentler than 6°, over a few cells.
func TestABuildGainsDetailOnValleyFloors(t *testing.T) {
	t.Parallel()
	const side, times = 512, 4
	names := []string{"alpine"}
	if thorough {
		names = []string{"alpine", "badlands", "canyon", "hills", "desert", "island", "volcano"}
	}
	for _, name := range names {
		recipe := preset(name, "terrain.aspect", "2", "terrain.flood", "none")
		preview := erode(on("cpu"), with(recipe, "terrain.size", fmt.Sprint(side)), nil).last.Heightmap()
		build := erode(on("cpu"), with(recipe, "terrain.size", fmt.Sprint(times*side)), nil).last.Heightmap()
		enlarged, _, err := sim.Prepare(with(cycle, "terrain.size", fmt.Sprint(times*side)), &preview)
		check(err)
		isFloor := func(at int) bool {
			return !slices.ContainsFunc([]int{-2, 2, -2 * side, 2 * side}, func(step int) bool {
				return math.Abs(float64(preview.Values[at+step]-preview.Values[at])) > 2*preview.CellSize*tangent(6)
			})
		}
		onFloors := func(m sim.Heightmap) float64 {
			var bends []float64
			for i := 3 * times * m.Width; i < len(m.Values)-3*times*m.Width; i++ {
				if isFloor(i/m.Width/times*side + i%m.Width/times) {
					bends = append(bends, math.Abs(float64(4*m.Values[i]-m.Values[i-1]-m.Values[i+1]-m.Values[i-m.Width]-m.Values[i+m.Width])))
				}
			}
			slices.Sort(bends)
			return bends[len(bends)/2]
		}
		within(t, name+": the floors' median fine relief over an enlargement's", onFloors(build)/onFloors(enlarged.Heightmap()), 2, 100)
	}
}

// On a plane, the nth row drains n cells, so the share of its wear that is left gives the least catchment back.
func TestWaterCutsOnlyOnceItHasGatheredTheLeastCatchment(t *testing.T) {
	const width = 64
	least := func(slope float64, row int) float64 {
		plane := scaled(width, 40, 10, func(_, y float64) float64 { return -slope * y })
		wear := func(values string) float64 {
			recipe := with(stages("rivers years=50 step_years=50 deposition=0 patchiness=0"+values), "terrain.edges", "fixed")
			return erode(on("cpu"), recipe, plane).change(0)[row*width+width/2]
		}
		return float64(row) * math.Sqrt(wear("")/wear(" min_area=8")-1)
	}
	within(t, "what two rows give, over each other", least(0.6, 10)/least(0.6, 25), 0.97, 1.03)
	within(t, "what a slope of 0.6 gives, over one of 0.9", least(0.6, 10)/least(0.9, 10)/math.Pow(1.5, 4), 0.97, 1.03)
}
