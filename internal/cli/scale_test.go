package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
)

const surveySide = 48

// coastline is 0 in the west, and rises to about 400 m in the east.
func coastline(x, y float64) float64 {
	return max(12*(x-16+4*math.Sin(y/5))+25*math.Sin(x/2)*math.Sin(y/1.7), 0)
}

func createSurvey(name string, height func(x, y float64) float64) {
	text := fmt.Appendf(nil, "ncols %d\nnrows %[1]d\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n", surveySide)
	for i := range surveySide * surveySide {
		text = fmt.Appendf(text, "%.2f ", height(float64(i%surveySide), float64(i/surveySide)))
	}
	create(name, text)
}

func createShades(name string, shade func(x, y float64) float64) {
	picture := image.NewGray16(image.Rect(0, 0, surveySide, surveySide))
	for i := range surveySide * surveySide {
		picture.SetGray16(i%surveySide, i/surveySide, color.Gray16{uint16(shade(float64(i%surveySide), float64(i/surveySide)))})
	}
	var out bytes.Buffer
	testbed.Must(0, png.Encode(&out, picture))
	create(name, out.Bytes())
}

func savedValue(path, key string) string {
	return testbed.Must(project.Read(path)).Takes[0].Checkpoint.Recipe().Get(key)
}

func TestAFlatSeaStaysAtItsLevelWithItsCoast(t *testing.T) {
	t.Chdir(t.TempDir())
	createSurvey("coast.asc", coastline)
	createShades("coast.png", func(x, y float64) float64 { return 700 + 100*coastline(x, y) })
	for _, input := range []string{"coast.asc", "coast.asc --size 75", "coast.png --size 31", "coast.png --height-range=-3.3:777.7 --size 64"} {
		gully(t, "convert -o before.r32 "+input)
		before := values("before.r32", "")
		sea := slices.Min(before)
		for _, preset := range []string{"", "--preset island"} {
			_, log := gully(t, "erode --backend cpu -o after.r32 "+input+" "+preset)
			if !slices.EqualFunc(before, values("after.r32", ""), func(a, b float32) bool { return (a == sea) == (b == sea) && b >= sea }) {
				t.Errorf("%s %s moves the coast or the sea", input, preset)
			}
			if !strings.Contains(log, "taken for sea") {
				t.Errorf("%s %s says %s", input, preset, log)
			}
		}
	}
}

func TestTheLowestTerraceOfAPlainIsNoSea(t *testing.T) {
	t.Chdir(t.TempDir())
	createShades("plain.png", func(x, y float64) float64 { return 257 * math.Floor(x/3+math.Sin(y/9)/4+0.3) })
	if _, log := gully(t, "convert plain.png --terraces smooth -o a.r32"); !strings.Contains(log, "smoothed") || strings.Contains(log, "sea") {
		t.Errorf("it says %s", log)
	}
}

func TestASeaThatIsGivenHolds(t *testing.T) {
	t.Chdir(t.TempDir())
	createSurvey("coast.asc", coastline)
	island, _ := gully(t, "presets island")
	create("island.toml", []byte(island))
	create("silent.toml", []byte("version = 1\n"+testbed.Cycle))
	create("dry.toml", []byte("version = 1\nterrain.sea = 'none'\n[[stage]]\nprocess = 'thermal'"))
	create("flooded.toml", []byte("terrain.flood = 0.15\n[[stage]]\nprocess = 'thermal'"))
	for flags, want := range map[string]string{
		"--sea auto": "0 none", "--recipe island.toml": "0 none", "--recipe silent.toml": "0 none", "--stage thermal": "0 none",
		"--sea none": "none none", "--preset island --sea none": "none none", "--recipe dry.toml": "none none", "--sea 20": "20 none",
		"--recipe flooded.toml": "none 0.15", "--preset island --set terrain.flood=0.15": "none 0.15",
	} {
		gully(t, "erode coast.asc --size 16 --backend cpu -o a.gully "+flags)
		gully(t, "erode a.gully -o b.gully")
		if got := savedValue("b.gully", "terrain.sea") + " " + savedValue("b.gully", "terrain.flood"); got != want {
			t.Errorf("%s has the sea and the flood %s, want %s", flags, got, want)
		}
	}
}

func TestAModelGetsTheDetailPreset(t *testing.T) {
	t.Chdir(t.TempDir())
	land := func(x, y float64) float64 { return coastline(x+30, y) }
	createSurvey("dem.asc", land)
	createShades("dem.png", func(x, y float64) float64 { return 50 * land(x, y) })
	for line, want := range map[string]string{
		"erode dem.asc": "detail", "convert dem.asc": "detail", "erode dem.asc --set settle.strength=0.1": "detail",
		"erode dem.asc --preset alpine": "alpine", "erode dem.png --set valleys.strength=0.5": "alpine", "convert dem.png": "alpine",
	} {
		_, log := gully(t, line+" --size 16 -o a.gully")
		if got := savedValue("a.gully", "preset.name"); got != want || strings.Contains(log, "detail preset") != (want == "detail") {
			t.Errorf("%s runs %s: %s", line, got, log)
		}
	}
	if _, log := gully(t, "render dem.asc --erode --backend cpu --size 32 -o a.png"); !strings.Contains(log, "detail preset") {
		t.Errorf("render says %s", log)
	}
	for set, want := range map[string]string{"valleys.strength=1": "--preset alpine", "settle.strength=999": "out of range"} {
		if status, _, log := try(t.Context(), "erode dem.asc -o a.png --set "+set); status != statusUsage || !strings.Contains(log, want) {
			t.Errorf("--set %s: status %d: %s", set, status, log)
		}
	}
}

func TestImpossibleHeightsAreRefusedUnlessTheScaleIsGiven(t *testing.T) {
	t.Chdir(t.TempDir())
	createSurvey("cm.asc", func(x, y float64) float64 { return 800 + 20*coastline(x+30, y) })
	if status, _, log := try(t.Context(), "convert cm.asc -o a.r32"); status != statusFailed || !strings.Contains(log, "--height-units") {
		t.Errorf("status %d: %s", status, log)
	}
	gully(t, "info cm.asc")
	stored := 800 + 20*coastline(30, 0)
	for flags, factor := range map[string]float64{
		"--height-units centimeters": 0.01, "--height-units decimetres": 0.1, "--height-units metres": 1, "--cell 30": 1, "--extent 900": 1,
	} {
		gully(t, "convert cm.asc -o a.gully "+flags)
		gully(t, "convert a.gully -o a.r32")
		if got := float64(values("a.r32", "")[0]); math.Abs(got/(factor*stored)-1) > 1e-5 {
			t.Errorf("%s gives %g m, want %g", flags, got, factor*stored)
		}
	}
	gully(t, "convert cm.asc --height-range 5:50 -o a.r32")
	if got := values("a.r32", ""); slices.Min(got) != 5 || slices.Max(got) != 50 {
		t.Errorf("a height range gives %g to %g m", slices.Min(got), slices.Max(got))
	}
}

func TestAGuessedHeightRangeGivesGroundThatCouldExist(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		middle, reach float64 // of the shades
		flags         string
		low, high     float64 // the bounds on the lowest ground, in metres
	}{
		{32768, 500, "", -1000, -500}, {32768, 3000, "", -1500, -500}, {60000, 1500, "", 0, 1},
		{32768, 6000, "", -1500, -500}, {32768, 500, "--cell 1", -10, 0}, {32768, 500, "--sea 41000", 40000, 41000},
		{32768, 30000, "--cell 5000", 0, 500}, {32768, 500, "--height-range 0:65535", 32268, 32300},
	} {
		createShades("a.png", func(x, y float64) float64 { return c.middle + c.reach*math.Sin(x/5)*math.Cos(y/7) })
		gully(t, "convert a.png -o a.r32 "+c.flags)
		got := values("a.r32", "")
		if low, high := float64(slices.Min(got)), float64(slices.Max(got)); low < c.low || low > c.high || high-low > 9000 {
			t.Errorf("%+v comes to %g to %g m", c, low, high)
		}
	}
}
