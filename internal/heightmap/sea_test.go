package heightmap

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/shoreline"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/pool"
)

// ridges is natural ground from -1 to 1.
func ridges(x, y float64) float64 {
	return 0.6*math.Sin(x/7+y/19)*math.Cos(y/6) + 0.4*math.Sin(x/2.3-y/5)*math.Sin(y/2.9)
}

// seabed rises eastwards through 0 along a winding coast.
func seabed(x, y float64) float64 { return 8*(x-35+9*math.Sin(y/11)) + 40*ridges(x, y) }

func coast(x, y float64) float64 { return max(seabed(x, y), 0) }

func surveyed(m grid.Map) *File { return fileOf(m, 0, &geo.Place{CellX: 30, CellY: 30, Metres: 1}) }

// isInSquare reports whether a cell lies in a square around the middle of a map of 96, turned by an angle.
func isInSquare(x, y, angle, side float64) bool {
	sin, cos := math.Sincos(angle)
	x, y = x-47.5, y-47.5
	return max(math.Abs(x*cos+y*sin), math.Abs(y*cos-x*sin)) < side/2
}

func TestWhichFlatsAreSeas(t *testing.T) {
	fromMiddle := func(x, y float64) float64 { return math.Hypot(x-48, y-48) }
	for name, c := range map[string]struct {
		height func(x, y float64) float64
		isSea  bool
		level  float32
	}{
		"a coast":               {coast, true, 0},
		"a coast below 0 m":     {func(x, y float64) float64 { return coast(x, y) - 28 }, true, -28},
		"a coast in whole m":    {func(x, y float64) float64 { return math.Round(coast(x, y) / 10) }, true, 0},
		"a smooth shore":        {func(x, _ float64) float64 { return max(5*(x-30), 0) }, true, 0},
		"an island":             {func(x, y float64) float64 { return max(9*(35-fromMiddle(x, y))+70*ridges(x, y), 0) }, true, 0},
		"a coast with a polder": {func(x, y float64) float64 { return min(coast(x, y), 40*math.Hypot(x-70, y-20)-150) }, true, 0},

		"no flat":              {seabed, false, 0},
		"only a flat":          {func(_, _ float64) float64 { return 3 }, false, 0},
		"a speck of sea":       {func(x, y float64) float64 { return max(x+y-9, 0) }, false, 0},
		"a cone on a plain":    {func(x, y float64) float64 { return max(20*(40-fromMiddle(x, y)), 0) }, false, 0},
		"a block-out's step":   {func(x, _ float64) float64 { return 200 * math.Floor(x/40) }, false, 0},
		"a lake in a basin":    {func(x, y float64) float64 { return max(9*(fromMiddle(x, y)-20)+30*ridges(x, y), 0) }, false, 0},
		"a lake above a dam":   {func(x, y float64) float64 { return 1800 + min(coast(x, y), 30*(180-x-y)) }, false, 0},
		"a terrace of a plain": {func(x, y float64) float64 { return math.Floor(x/2.5 + math.Sin(y/9)/4) }, false, 0},
	} {
		if sea, found := shoreline.FindSea(testGrid(96, 96, c.height)); found != c.isSea || sea.Level != c.level {
			t.Errorf("%s has the sea %+v, %v", name, sea, found)
		}
	}
}

func TestResamplingKeepsASeaFlatAndItsCoastInPlace(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	rapid.Check(t, func(t *rapid.T) {
		side, sea := rapid.IntRange(16, 300).Draw(t, "side"), rapid.SampledFrom([]float32{0, -28.1, 1234.5}).Draw(t, "sea")
		radius, cliff := rapid.Float64Range(12, 25).Draw(t, "radius"), rapid.Float64Range(0.01, 300).Draw(t, "cliff")
		m := testGrid(64, 64, func(x, y float64) float64 {
			if inland := radius - math.Hypot(x-31.5, y-31.5); inland > 0 {
				return float64(sea) + cliff + inland*inland*inland
			}
			return float64(sea)
		})
		step := 64 / float64(side)
		for i, value := range m.ResampleBeside(sea, side, side, 64, 64, grid.Extend, workers) {
			inland := radius - math.Hypot((float64(i%side)+0.5)*step-32, (float64(i/side)+0.5)*step-32)
			if value < sea || math.Abs(inland) > 0.6 && (value > sea) != (inland > 0) {
				t.Fatalf("%.2f cells inland it is %g m high", inland, value)
			}
		}
	})
}

func TestMendingLeavesTheSeaAsItIs(t *testing.T) {
	shallow := func(x, y float64) float64 { return math.Round(coast(x, y) / 40) }
	holed := testGrid(96, 96, coast)
	for i := range holed.Values {
		if x, y := i%96, i/96; y >= 40 && y < 44 && x < 70 {
			holed.Values[i] = void
		}
	}
	unsurveyed := testGrid(96, 96, func(x, y float64) float64 {
		if coast(x, y) == 0 {
			return -9999
		}
		return coast(x, y)
	})
	for name, c := range map[string]struct {
		file  *File
		truth func(x, y float64) float64
		wrong int // cells, in a void that crosses the coast
	}{
		"8-bit terraces":     {fileOf(testGrid(96, 96, shallow), 255, nil), shallow, 0},
		"a void":             {surveyed(holed), coast, 8},
		"a sea with no data": {surveyed(unsurveyed), coast, 0},
	} {
		m, _ := terrainOf(t, c.file, importing.Options{})
		wrong := 0
		for i, truth := range testGrid(96, 96, c.truth).Values {
			if (m.Values[i] == 0) != (truth == 0) || m.Values[i] < 0 {
				wrong++
			}
		}
		if _, found := shoreline.FindSea(m); wrong > c.wrong || !found {
			t.Errorf("with %s %d cells change sides; a sea is found: %v", name, wrong, found)
		}
	}
}

func TestASeaInDegreesStaysFlat(t *testing.T) {
	m, _ := terrainOf(t, fileOf(testGrid(96, 96, coast), 0, &geo.Place{North: 45, CellX: 0.001, CellY: 0.001, Degrees: true}), importing.Options{})
	before, _ := shoreline.FindSea(testGrid(96, 96, coast))
	if after, _ := shoreline.FindSea(m); m.Height <= 96 || math.Abs(after.Share-before.Share) > 0.003 {
		t.Errorf("in %d rows the sea covers %.3f of the map, and in 96 %.3f", m.Height, after.Share, before.Share)
	}
}

func TestAJPEGsSeaHasNoIslets(t *testing.T) {
	picture := painted(image.NewGray(square(96)), 96, func(x, y int) color.Color {
		return color.Gray{uint8(min(coast(float64(x), float64(y)), 255))}
	})
	m, _ := terrainOf(t, opened(t, "a.jpg", jpegOf(picture, 1), importing.Decoding{}), importing.Options{})
	for i, value := range m.Values {
		if depth := -seabed(float64(i%96), float64(i/96)); depth > 50 && value != 0 {
			t.Fatalf("where the sea would be %.0f m deep, the picture is %g", depth, value)
		}
	}
}

func TestAWarpsMarginIsVoid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		angle, side := rapid.Float64Range(0, 1.5).Draw(t, "angle"), rapid.Float64Range(50, 90).Draw(t, "side")
		base := rapid.SampledFrom([]float64{-2000, 60, 150, 3000}).Draw(t, "base")
		fill := rapid.SampledFrom([]float64{0, -1, 8888}).Draw(t, "fill")
		warped := func(outside float64) grid.Map {
			return testGrid(96, 96, func(x, y float64) float64 {
				if !isInSquare(x, y, angle, side) {
					return outside
				}
				return base + 30*ridges(x, y)
			})
		}
		got, _, _ := surveyed(warped(fill)).terrain(importing.Options{})
		want, _, _ := surveyed(warped(math.NaN())).terrain(importing.Options{})
		if !slices.Equal(got.Values, want.Values) {
			t.Fatalf("its heights are %v, and with a marked margin %v", got.Range(), want.Range())
		}
	})
}

func TestMarginsAreToldFromCoasts(t *testing.T) {
	within := func(isGround func(x, y float64) bool, base float64) func(x, y float64) float64 {
		return func(x, y float64) float64 {
			if !isGround(x, y) {
				return 0
			}
			return base + 10*ridges(x, y)
		}
	}
	watershed := func(x, y float64) bool { return math.Hypot(x-48, y-48) < 33+7*math.Sin(5*math.Atan2(y-48, x-48)) }
	for name, c := range map[string]struct {
		height   func(x, y float64) float64
		isMargin bool
	}{
		"a strip":          {within(func(x, _ float64) bool { return x > 1 }, 1500), true},
		"a high watershed": {within(watershed, 1500), true},
		"a low watershed":  {within(watershed, 50), true},
		"a missing tile":   {within(func(x, y float64) bool { return x < 48 || y < 48 }, 60), true},
		"a coast":          {coast, false},
		"a steep coast":    {func(x, y float64) float64 { return 5 * coast(x, y) }, false},
		"sea cliffs":       {within(func(x, y float64) bool { return seabed(x, y) > 0 }, 150), false},
		"a quay":           {within(func(x, _ float64) bool { return x > 30 }, 30), false},
		"a drawn block":    {func(x, y float64) float64 { return map[bool]float64{true: 400}[isInSquare(x, y, 0, 50)] }, false},
	} {
		m, remarks := terrainOf(t, surveyed(testGrid(96, 96, c.height)), importing.Options{})
		if (m.Range().Low > 0) != c.isMargin || strings.Contains(remarks, "margin") != c.isMargin {
			t.Errorf("%s has heights of %v: %s", name, m.Range(), remarks)
		}
		if kept, _ := terrainOf(t, surveyed(testGrid(96, 96, c.height)), importing.Options{Decoding: importing.Decoding{NoData: "none"}}); kept.Range().Low != 0 {
			t.Errorf("%s loses its zeros, though no data is to be none", name)
		}
	}
}

func TestAWarpedCoastKeepsItsSeaAndLosesItsMargin(t *testing.T) {
	isInside := func(x, y float64) bool { return isInSquare(x, y, 0.2, 80) }
	m, _ := terrainOf(t, surveyed(testGrid(96, 96, func(x, y float64) float64 { return map[bool]float64{true: coast(x, y)}[isInside(x, y)] })), importing.Options{})
	for i, value := range m.Values {
		x, y := float64(i%96), float64(i/96)
		isWrong := x > 65 && value < 100 || x < 15 && value != 0
		if isWrong || isInSquare(x, y, 0.2, 76) && value != float32(coast(x, y)) {
			t.Fatalf("cell %g,%g is %g m high", x, y, value)
		}
	}
}

func TestABlendedMarginLeavesNoTrench(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	m := testGrid(96, 96, func(x, y float64) float64 {
		return map[bool]float64{true: 2000 + 30*ridges(x, y)}[isInSquare(x, y, 0.2, 82)]
	})
	m = grid.Map{Width: 110, Height: 110, Values: m.Resample(110, 110, 96, 96, grid.Mirror, workers)}
	if mended, remarks := terrainOf(t, surveyed(m), importing.Options{}); mended.Range().Low < 1900 {
		t.Errorf("ground of 1970 to 2030 m comes to %v: %s", mended.Range(), remarks)
	}
}

func TestAMarginThatIsWarpedAgainLeavesNoTrench(t *testing.T) {
	t.Parallel()
	source := gridFile(t, 30, func(x, y float64) float64 {
		return map[bool]float64{true: 2000 + 30*ridges(x, y)}[isInSquare(2*x, 2*y, 0.2, 76)]
	})
	for _, filter := range []string{"bilinear", "cubic"} {
		path := source + filter + ".tif"
		gdal(t, "gdalwarp", "-r", filter, "-tr", "17", "17", source, path)
		if m, remarks, err := possible(path, importing.Options{}); err != nil || m.Range().Low < 1900 || m.Range().High > 2100 {
			t.Errorf("after a %s filter, ground of 1970 to 2030 m comes to %v: %s, %v", filter, m.Range(), remarks, err)
		}
	}
}

func TestZerosWithinHighGroundAreVoids(t *testing.T) {
	holed := func(base, hole float64) *File {
		return surveyed(testGrid(96, 96, func(x, y float64) float64 {
			if isInSquare(x, y, 0, 20) {
				return hole
			}
			return base + 10*ridges(x, y)
		}))
	}
	got, _ := terrainOf(t, holed(1500, 0), importing.Options{})
	if want, _ := terrainOf(t, holed(1500, math.NaN()), importing.Options{}); !slices.Equal(got.Values, want.Values) {
		t.Errorf("its heights are %v, and with a marked hole %v", got.Range(), want.Range())
	}
	if dock, _ := terrainOf(t, holed(15, 0), importing.Options{}); dock.Range().Low != 0 {
		t.Errorf("a dock in low ground is filled to %g m", dock.Range().Low)
	}
}
