package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// painted is a mask whose shade is a function of x and y, each from -0.5 to 0.5 over the image.
func painted(name string, width, height int, shade func(x, y float64) float64) sim.Mask {
	return sim.Mask{Name: name, Image: shape(width, height, func(x, y float64) float64 { return shade(x/float64(width), y/float64(height)) })}
}

func plain(name string, shade float64) sim.Mask {
	return painted(name, 1, 1, func(_, _ float64) float64 { return shade })
}

func whiteIf(white bool) float64 {
	if white {
		return 1
	}
	return 0
}

// erodePlainly runs a recipe in plain Go. Its test must not be parallel, as that holds for the whole program.
func erodePlainly(threads int, recipe *sim.Recipe, source *sim.Heightmap, masks ...sim.Mask) (o outcome) {
	simd.Without(func() { o = erodeMasked(sim.Options{Backend: "cpu", Threads: threads}, recipe, source, masks...) })
	return o
}

func erodeMasked(options sim.Options, recipe *sim.Recipe, source *sim.Heightmap, masks ...sim.Mask) outcome {
	e := testbed.Must(sim.NewEngine(options))
	defer e.Close()
	return erodeOn(e, recipe, source, masks...)
}

// erodeOn lets many runs share an engine, which is slow to make on Mesa.
func erodeOn(e *sim.Engine, recipe *sim.Recipe, source *sim.Heightmap, masks ...sim.Mask) outcome {
	check(e.Start(recipe, source, masks...))
	first := testbed.Must(e.Snapshot()).Heightmap()
	check(e.Advance(forever, 1))
	return outcome{before: first.Values, width: first.Width}.again(e)
}

// maskedTurns suit the small maps of eachMaskedCase. A process that is not here runs its trial.
var maskedTurns = []string{
	"rainfall drops=600 evaporation=0.05 softness=2",
	"droplets drops=400 lifetime=20",
	"thermal iterations=40 angle=12",
	"hillslope years=40000 step_years=10000 diffusivity=0.1 critical_slope=0.3 talus_passes=8 uplift=0.001",
	"water seconds=200 springs=3 rain=3000 capacity=500 erosion=0.1 cutting_depth=0.4",
	"rivers years=90000 step_years=30000 uplift=0.002",
}

const maskedWidth, maskedHeight = 53, 37

// allMasks has a locked road that crosses the map, and other masks of other sizes that differ across the seams.
var allMasks = []sim.Mask{
	painted("lock", maskedWidth, maskedHeight, func(x, y float64) float64 { return whiteIf(math.Abs(y-x/3) < 0.05) }),
	painted("rain", 7, 5, func(x, _ float64) float64 { return 0.8 + x }),
	painted("hardness", 200, 90, func(x, y float64) float64 { return x + y }),
	painted("uplift", 16, 16, func(_, y float64) float64 { return 0.6 - y }),
}

// eachMaskedCase runs a test for every process, after a turn of thermal has laid some sediment, with strata and every kind of edge.
func eachMaskedCase(test func(name string, recipe *sim.Recipe)) {
	for _, p := range sim.Processes() {
		line := p.Name + " " + sim.ProcessNamed(p.Name).Trial
		if i := slices.IndexFunc(maskedTurns, func(turn string) bool { return strings.HasPrefix(turn, p.Name+" ") }); i >= 0 {
			line = maskedTurns[i]
		}
		for _, bounds := range [][2]string{{"open", "500"}, {"fixed", "none"}, {"closed", "none"}, {"wrap", "none"}} {
			test(p.Name+", "+bounds[0], with(stages("thermal angle=10 iterations=4", line), "terrain.size", fmt.Sprint(maskedWidth),
				"terrain.aspect", fmt.Sprint(float64(maskedWidth)/maskedHeight), "terrain.edges", bounds[0], "terrain.sea", bounds[1],
				"lock_mask.feather", "700", "strata.contrast", "0.6", "strata.tilt", "7"))
		}
	}
}

func TestMasksGiveTheSameBitsAtAnyThreadCountAndInPlainGo(t *testing.T) {
	eachMaskedCase(func(name string, recipe *sim.Recipe) {
		// The map is large enough for threads to share it, and the turn is cut short to suit.
		recipe = with(recipe, "terrain.size", "161")
		for key, value := range map[string]string{"hillslope.years": "1000", "thermal2.iterations": "10", "water.seconds": "20"} {
			if recipe.Get(key) != "" {
				recipe = with(recipe, key, value)
			}
		}
		want := erodePlainly(1, recipe, nil, allMasks...)
		sameOutcome(t, name, erodeMasked(sim.Options{Backend: "cpu", Threads: 3}, recipe, nil, allMasks...), want)
	})
}

// A run that is broken off and restored, in full and by replay, must end as an unbroken one on the CPU does.
func TestMasksKeepLockedCellsAndTheLedgerOnBothBackEnds(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		eachMaskedCase(func(name string, recipe *sim.Recipe) {
			check(e.Start(recipe, nil, allMasks...))
			ground, _, err := sim.Prepare(recipe, nil)
			first, began := testbed.Must(ground, err).Heightmap(), total(heights(e))
			for _, until := range []float64{0.1, 0.7, 1} {
				check(e.Advance(forever, until))
				checkpoint := testbed.Must(e.Checkpoint())
				if until == 0.1 {
					checkpoint = checkpoint.Thin()
				}
				check(e.Advance(forever, until+0.02))
				check(e.Restore(forever, checkpoint))

				v, now := e.Report().Volume, heights(e)
				gained := (total(now) - began) * first.CellSize * first.CellSize
				// Snapshots are float32; the ledger itself is exact.
				within(t, name+": the heights' gain less the ledger's", (gained-v.Uplifted-v.Edited-v.Resampled+v.Exported+v.InTransit)/(v.Eroded+math.Abs(v.Edited)), -1e-6, 1e-6)
				within(t, name+": the ledger's imbalance", (v.Deposited-v.Eroded+v.Exported+v.InTransit)/v.Eroded, -1e-14, 1e-14)
				for i, white := range allMasks[0].Image.Values {
					if white == 1 && now[i] != first.Values[i] {
						t.Fatalf("%s: the locked cell %d went from %v to %v", name, i, first.Values[i], now[i])
					}
				}
			}
			got, want := outcome{}.again(e), erodeMasked(on("cpu"), recipe, nil, allMasks...)
			sameOutcome(t, name+": against an unbroken run on the CPU", got, want)
		})
	})
}

// longTurns change a slope of 1 m cells by metres.
var longTurns = []string{
	"rainfall drops=30000", "droplets drops=30000", "thermal angle=2 iterations=3000 rate=1", "hillslope years=5000 uplift=0.01 critical_slope=0",
	"water seconds=400 rain=3000 capacity=500 erosion=0.1 cutting_depth=0.4", "rivers years=3000000 uplift=0.0001 erodibility=0.00001", "rivers years=10000000",
}

func TestAFeatheredLockLeavesNoWall(t *testing.T) {
	t.Parallel()
	const side, radius, feather = 48, 5, 8
	hill := shape(side, side, func(x, y float64) float64 { return 20 - math.Hypot(x-4, y+9)/2 })
	disc := painted("lock", side, side, func(x, y float64) float64 { return whiteIf(math.Hypot(x, y)*side < radius) })
	for _, line := range longTurns {
		change := erodeMasked(on("cpu"), with(stages(line), "lock_mask.feather", fmt.Sprint(feather)), hill, disc).change(0)
		var most [side]float64 // by whole cells outside the disc
		for i, metres := range change {
			ring := int(max(math.Ceil(math.Hypot(float64(i%side)-(side-1)/2.0, float64(i/side)-(side-1)/2.0)-radius), 0))
			most[ring] = max(most[ring], math.Abs(metres))
		}
		within(t, line+": the change on the disc", most[0], 0, 0)
		within(t, line+": the step beside it", most[1], 0, 0.15)
		for ring := 2; ring < 2*feather; ring++ {
			if most[ring] > 0.5*float64(ring) {
				t.Errorf("%s: %d m from the disc the ground moved by %g m", line, ring, most[ring])
			}
		}
		within(t, line+": the change far from it", slices.Max(most[2*feather:]), 1, 1000)
	}
}

func TestLoadCrossesLockedGround(t *testing.T) {
	// The only rain falls on the slope above a locked strip, and the plain below that gets the sediment.
	ramp := shape(32, 64, func(_, y float64) float64 { return max(-y/2, -y/50) })
	strip := painted("lock", 32, 64, func(_, y float64) float64 { return whiteIf(y > -0.1 && y < 0) })
	rain := painted("rain", 32, 64, func(_, y float64) float64 { return whiteIf(y < -0.2) })
	for _, line := range []string{"rainfall drops=4000", "droplets drops=4000 lifetime=50", "water seconds=200 rain=3000 capacity=50 banks=0", "rivers years=100000 deposition=1"} {
		o := erodeMasked(on("cpu"), with(stages(line), "terrain.edges", "closed"), ramp, strip, rain)
		net := func(from, to int) float64 { return total(o.after[from*32:to*32]) - total(o.before[from*32:to*32]) }
		within(t, line+": the plain's gain over the slope's loss", -net(32, 64)/net(0, 26), 0.9, 1.1)
	}
}

func TestRainMasksScaleOnlyRunningWater(t *testing.T) {
	t.Parallel()
	cone := shape(32, 32, func(x, y float64) float64 { return 30 - math.Hypot(x, y) })
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		for _, line := range []string{"rainfall drops=300", "droplets drops=300", "water seconds=10", "rivers", "rivers area_exponent=0", "thermal", "hillslope years=30"} {
			dry := erodeOn(e, stages(line), cone, plain("rain", 0))
			if strings.HasPrefix(line, "thermal") || strings.HasPrefix(line, "hillslope") {
				sameOutcome(t, line, dry, erodeOn(e, stages(line), cone))
			} else {
				sameBits(t, line, dry.after, dry.before)
			}
		}
	})
	for _, line := range []string{"rainfall drops=20000 deposition=0", "droplets drops=20000 erosion=0", "water seconds=300 rain=1000 erosion=0 banks=0 evaporation=0", "rivers years=1"} {
		flow := func(shade float64) float64 {
			return total(erodeMasked(on("cpu"), stages(line), cone, plain("rain", shade)).last.Layer("flow"))
		}
		within(t, line+": the flow under grey over that under white", flow(0.4)/flow(1), 0.37, 0.43)
	}
}

func TestHardnessDividesWear(t *testing.T) {
	cone := shape(48, 48, func(x, y float64) float64 { return 30 - math.Hypot(x, y)/2 })
	for _, line := range []string{
		"rainfall drops=100 deposition=0.001", "droplets drops=100 erosion=0.001", "hillslope years=0.1 step_years=0.1 critical_slope=0",
		"water seconds=100 rain=3000 erosion=0.0002 deposition=0 capacity=200 banks=0 cutting_depth=0.02", "rivers years=50 step_years=50 deposition=0",
	} {
		soft := erode(on("cpu"), stages(line), cone).report.Volume.Eroded
		hard := erodeMasked(on("cpu"), with(stages(line), "hardness_mask.strength", "4"), cone, plain("hardness", 1)).report.Volume.Eroded
		within(t, line+": soft over hard", soft/hard, 3.8, 4.2)
	}
}

func degrees(slope float32) float64 { return math.Atan(float64(slope)) * 180 / math.Pi }

func TestHardRockStandsAboveItsScree(t *testing.T) {
	cliff := shape(16, 96, func(_, y float64) float64 { return min(max(-1000*y, 0), 60) })
	for strength, want := range map[string]float64{"4": 68.94, "100": 80} { // atan(4·tan 33°), and the limit
		recipe := with(stages("thermal iterations=20000 rate=1"), "terrain.edges", "closed", "hardness_mask.strength", strength)
		o := erodeMasked(on("cpu"), recipe, cliff, plain("hardness", 1))
		var rock, scree float32
		for i, sediment := 0, o.last.Layer("sediment"); i+16 < len(o.after); i += 16 {
			if fall := o.after[i] - o.after[i+16]; sediment[i] > 0.01 {
				scree = max(scree, fall)
			} else {
				rock = max(rock, fall)
			}
		}
		within(t, "the rock's angle", degrees(rock), want-0.5, want+0.5)
		within(t, "the scree's angle", degrees(scree), 32.5, 33.5)
	}
}

func TestStrataLeaveRoundLedges(t *testing.T) {
	t.Parallel()
	// The sea takes the scree, so the tower ends as bare rock.
	const side = 91
	tower := shape(side, side, func(x, y float64) float64 { return 60*whiteIf(math.Hypot(x, y) < 42) - 1 })
	recipe := with(stages("thermal iterations=16000 rate=1"), "terrain.sea", "0", "terrain.edges", "closed",
		"strata.contrast", "0.6", "strata.thickness", "18", "strata.warp", "0")
	after := erodeMasked(on("cpu"), recipe, tower).after
	centre := side * side / 2
	var angles []float64
	for x := 2; x < 40; x++ {
		angles = append(angles, degrees(after[centre+x]-after[centre+x+1]))
	}
	slices.Sort(angles)
	within(t, "the cliffs' angle", angles[len(angles)-1], 65, 80)
	within(t, "the median angle", angles[len(angles)/2], 32, 34)
	for _, height := range []float32{10, 20, 30} {
		radius := func(step int, length float64) float64 {
			n := 0
			for after[centre+(n+1)*step] > height {
				n++
			}
			inner, outer := after[centre+n*step], after[centre+(n+1)*step]
			return (float64(n) + float64((inner-height)/(inner-outer))) * length
		}
		within(t, "the diagonal radius over the straight", radius(side+1, math.Sqrt2)/radius(1, 1), 0.97, 1.03)
	}
}

func TestStrataAgreeBetweenSizesAndFadeWhenThin(t *testing.T) {
	// bands is the erodibility over a plane, on a grid of 64 cells.
	bands := func(size int, thickness string) []float64 {
		plane := shape(64, 64, func(x, _ float64) float64 { return x / 4 })
		recipe := with(stages("rivers years=200 step_years=200 deposition=0 area_exponent=0 erodibility=0.000001"), "terrain.size", fmt.Sprint(size), "terrain.edges", "fixed")
		soft := erodeMasked(on("cpu"), recipe, plane).last.Layer("wear")
		hard := erodeMasked(on("cpu"), with(recipe, "strata.contrast", "1", "strata.thickness", thickness, "strata.tilt", "10", "strata.bearing", "0"), plane).last.Layer("wear")
		shares, step := []float64{}, size/64
		for cell := range 64 * 64 {
			if x, y := cell%64, cell/64; min(x, y) > 2 && max(x, y) < 61 {
				var share float64
				for i := range step * step {
					at := (y*step+i/step)*size + x*step + i%step
					share += float64(hard[at] / soft[at])
				}
				shares = append(shares, share/float64(step*step))
			}
		}
		return shares
	}
	coarse, thin := bands(64, "5"), bands(64, "0.05")
	within(t, "correlation", testbed.Correlation(coarse, bands(128, "5")), 0.97, 1)
	within(t, "the hardest of thick beds", slices.Min(coarse), 0.09, 0.16)
	within(t, "the spread of thin beds", slices.Max(thin)-slices.Min(thin), 0, 0.03)
}

func TestStrataRiseWithTheLand(t *testing.T) {
	cone := shape(32, 32, func(x, y float64) float64 { return 60 - 3*math.Hypot(x, y) })
	worn := func(uplift string) []float64 {
		recipe := stages("hillslope years=1000 diffusivity=0 critical_slope=0 uplift="+uplift, "thermal")
		wear := erodeMasked(on("cpu"), with(recipe, "terrain.edges", "closed", "strata.contrast", "1", "strata.thickness", "20"), cone).last.Layer("wear")
		return testbed.Change(make([]float32, len(wear)), wear, 32, 0)
	}
	within(t, "the correlation of wear with and without uplift", testbed.Correlation(worn("0"), worn("0.01")), 0.9999, 1.000001)
}

func TestUpliftFollowsItsMask(t *testing.T) {
	t.Parallel()
	// The plain is flat, so its first quantum is tiny and has to be made coarser on the way.
	flat := shape(32, 16, func(_, _ float64) float64 { return 0.1 })
	bands := painted("uplift", 32, 16, func(x, _ float64) float64 { return math.Floor((x+0.5)*6) / 5 })
	corner := painted("lock", 32, 16, func(x, y float64) float64 { return whiteIf(x > 0.47 && y > 0.45) })
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		for _, line := range []string{"hillslope diffusivity=0 critical_slope=0", "rivers erodibility=0 deposition=0"} {
			o := erodeOn(e, stages(line+" years=1000 uplift=0.002"), flat, bands, corner)
			for x, shade := range bands.Image.Values[:32] {
				if want := 0.1 + 2*float64(shade); math.Abs(float64(o.after[x])-want) > 1e-5 {
					t.Errorf("%s: column %d rose to %g m, want %g", line, x, o.after[x], want)
				}
			}
			sameBits(t, "the locked corner", o.after[32*16-1:], flat.Values[:1])
			v := o.report.Volume
			within(t, line+": the gain over the ledger's", (total(o.after)-total(o.before))/(v.Uplifted+v.Resampled), 1-1e-6, 1+1e-6)
		}
	})
}

// shown is the uplift mask of a recipe, as it lies on the ground.
func shown(recipe *sim.Recipe, source *sim.Heightmap, masks ...sim.Mask) []float64 {
	return erodeMasked(on("cpu"), testbed.Must(recipe.WithStages("rivers erodibility=0 deposition=0 years=1000 step_years=1000 uplift=0.001")), source, masks...).change(0)
}

func TestRulesAndFeathersAgreeBetweenSizes(t *testing.T) {
	t.Parallel()
	for _, rule := range [][]string{
		{"uplift_mask.above", "900"}, {"uplift_mask.below", "900", "uplift_mask.invert", "true", "uplift_mask.feather", "600"},
		{"uplift_mask.steeper", "20"}, {"uplift_mask.gentler", "15"},
	} {
		recipe := with(sim.DefaultRecipe(), rule...)
		coarse, fine := shown(with(recipe, "terrain.size", "128"), nil), shown(with(recipe, "terrain.size", "256"), nil)
		shrunk := make([]float64, len(coarse))
		for i, shade := range fine {
			shrunk[i/512*128+i%256/2] += shade / 4
		}
		within(t, fmt.Sprint(rule, ": correlation"), testbed.Correlation(coarse, shrunk), 0.97, 1)
		within(t, fmt.Sprint(rule, ": strength"), testbed.RMS(coarse)/testbed.RMS(shrunk), 0.95, 1.05)
	}
}

func TestRulesPickTheirGround(t *testing.T) {
	// The slope is 0° at the west and 45° at the east, and the height is x²/256.
	bowl := shape(128, 16, func(x, _ float64) float64 { return (x + 63.5) * (x + 63.5) / 256 })
	for _, c := range []struct {
		key, limit   string
		white, black int
	}{{"above", "16", 64, 58}, {"below", "16", 64, 69}, {"steeper", "30", 75, 61}, {"gentler", "30", 73, 88}} {
		row := shown(with(sim.DefaultRecipe(), "uplift_mask."+c.key, c.limit), bowl, plain("uplift", 0.4))
		within(t, c.key+": within the limit", row[c.white], 0.3999, 0.4001)
		within(t, c.key+": beyond it", row[c.black], -0.0001, 0.0001)
	}
}

func TestImagesFollowTheSourcesFit(t *testing.T) {
	ground := shape(64, 32, func(x, _ float64) float64 { return x / 100 })
	ramp := painted("uplift", 200, 3, func(x, _ float64) float64 { return x + 0.5 })
	for _, c := range []struct {
		fit, aspect, edges string
		west               float64
	}{{"none", "2", "open", 0.008}, {"crop", "1", "open", 0.254}, {"pad", "4", "open", 0.484}, {"pad", "4", "wrap", 0.516}} {
		row := shown(with(sim.DefaultRecipe(), "terrain.fit", c.fit, "terrain.aspect", c.aspect, "terrain.edges", c.edges), ground, ramp)
		within(t, fmt.Sprint(c, ": the west edge"), row[0], c.west-0.004, c.west+0.004)
	}
}

func TestAThinRoadStaysLockedOnACoarseGrid(t *testing.T) {
	for invert, road := range map[string]float64{"false": 1, "true": 0} {
		lock := painted("lock", 1000, 1000, func(x, _ float64) float64 { return whiteIf(int((x+0.5)*1000) == 333 == (road == 1)) })
		change := shown(with(sim.DefaultRecipe(), "terrain.size", "32", "lock_mask.invert", invert), nil, lock)
		for x, rise := range change[:32] {
			if (x == 10) != (math.Abs(rise) < 0.01) {
				t.Errorf("invert %s: column %d rose by %g m", invert, x, rise)
			}
		}
	}
}

func TestMasksWrapWithTheGround(t *testing.T) {
	const side, by = 40, 17
	rolled := func(m sim.Heightmap) *sim.Heightmap {
		values := make([]float32, len(m.Values))
		for i, value := range m.Values {
			values[(i/side+by)%side*side+(i+by)%side] = value
		}
		m.Values = values
		return &m
	}
	waves := shape(side, side, func(x, y float64) float64 { return 8 * math.Sin(x*2*math.Pi/side) * math.Cos(y*4*math.Pi/side) })
	spot := painted("lock", side, side, func(x, y float64) float64 { return whiteIf(x < -0.45 && y > 0.4) })
	recipe := with(stages("thermal angle=20"), "terrain.edges", "wrap", "lock_mask.feather", "6", "hardness_mask.steeper", "55", "hardness_mask.feather", "5",
		"strata.contrast", "0.2", "strata.warp", "0")
	want := rolled(erodeMasked(on("cpu"), recipe, waves, spot).last.Heightmap())
	got := erodeMasked(on("cpu"), recipe, rolled(*waves), sim.Mask{Name: "lock", Image: rolled(*spot.Image)})
	within(t, "the difference over the change", testbed.RMS(testbed.Change(want.Values, got.after, side, 0))/testbed.RMS(got.change(0)), 0, 1e-3)
}

func TestMasksAtTheEndsOfTheirRanges(t *testing.T) {
	t.Parallel()
	for _, section := range sim.DefaultRecipe().Sections() {
		for _, p := range section.Params {
			if p.Switch || section.Name != "strata" && !strings.HasSuffix(section.Name, "_mask") {
				continue
			}
			for _, value := range []float64{p.Min, p.Max} {
				recipe := with(stages(maskedTurns...), "terrain.size", "16", "strata.contrast", "1", section.Name+"."+p.Key, fmt.Sprint(value))
				o := erodeMasked(on("cpu"), recipe, nil, allMasks...)
				if low, high := o.last.Range(); !(low > -500 && high < 3000) {
					t.Errorf("%s.%s = %g gives heights from %g to %g m", section.Name, p.Key, value, low, high)
				}
			}
		}
	}
}

func TestBadMasksNameTheCause(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	recipe := with(sim.DefaultRecipe(), "terrain.size", "16", "rain_mask.file", "wet.png")
	for words, masks := range map[string][]sim.Mask{
		"rain mask is wet.png; pass its image":    nil,
		"use one of lock, rain, hardness, uplift": {plain("snow", 1)},
		"twice":               {plain("rain", 1), plain("Rain", 0)},
		"no image":            {{Name: "rain"}},
		"0 values for 2x2":    {{Name: "rain", Image: &sim.Heightmap{Width: 2, Height: 2}}},
		"pixel 0,0 holds NaN": {plain("rain", math.NaN())},
	} {
		if err := e.Start(recipe, nil, masks...); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	if again := testbed.Must(sim.ParseRecipe(recipe.TOML())); again.Get("rain_mask.file") != "wet.png" {
		t.Errorf("the mask's file is not saved:\n%s", recipe.TOML())
	}
}
