package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// plan and planTOML are one layout for a map of 4000 m.
const (
	plan = `{"type": "FeatureCollection", "features": [
{"type": "Feature", "properties": {"name": "massif", "kind": "peak", "height": 1400, "width": 1800},
 "geometry": {"type": "Point", "coordinates": [1000, 900]}},
{"type": "Feature", "properties": {"name": "pass", "kind": "road", "width": 150},
 "geometry": {"type": "LineString", "coordinates": [[2500, 500], [3000, 2000]]}},
{"type": "Feature", "properties": {"name": "colorado", "kind": "region", "feather": 0},
 "geometry": {"type": "Polygon", "coordinates": [[[2000, -500], [4500, -500], [4500, 1000], [2000, 1000], [2000, -500]]]}}]}`

	planTOML = `
[[object]]
name = "massif"
kind = "peak"
points = [[1000, 900]]
height = 1400
width = 1800
[[object]]
name = "pass"
kind = "road"
points = [[2500, 500], [3000, 2000]]
width = 150
[[object]]
name = "colorado"
kind = "region"
points = [[2000, -500], [4500, -500], [4500, 1000], [2000, 1000]]
feather = 0
`
	highTOML  = "[[mask]]\nname = \"high\"\nrules = [{ of = \"height\", above = 500, fade = 100 }]\n"
	stampTOML = "[[object]]\nname = \"crater\"\nkind = \"stamp\"\npoints = [[2000, 2000]]\nfile = %q\n"

	smallLevel = " --size 32 --extent 4000 --backend cpu "
)

func withPlans(t *testing.T) {
	inScratch(t)
	create("plan.geojson", []byte(plan))
	create("plan.toml", []byte(planTOML))
	create("high.toml", []byte(highTOML))
}

func sameFiles(a, b string) bool { return bytes.Equal(content(a), content(b)) }

func currentTake(path string) *sim.Checkpoint {
	p := testbed.Must(project.Read(path))
	return p.Takes[p.Current].Checkpoint
}

func TestEveryWayToGiveALayoutGivesTheSameFile(t *testing.T) {
	withPlans(t)
	hills := testbed.Must(sim.Preset("hills"))
	create("whole.toml", append(hills.TOML(), planTOML...))
	create("moved.toml", []byte("terrain.seed = 5\n"+strings.Replace(planTOML, "[[1000, 900]]", "[[3000, 3000]]", 1)))
	gully(t, "erode whole.toml -o want.r32"+smallLevel)
	gully(t, "erode --preset hills -o bare.gully"+smallLevel)
	gully(t, "erode bare.gully -o bare.r32")
	if sameFiles("bare.r32", "want.r32") {
		t.Fatal("the layout has no effect")
	}
	for _, line := range []string{
		"--preset hills --layout plan.geojson",
		"--preset hills --layout plan.toml",
		"--preset hills --layout whole.toml",
		"--preset hills plan.toml",
		"--preset hills --recipe plan.toml",
		"--preset hills --layout moved.toml --layout plan.toml",
		"--preset hills --layout moved.toml --set massif.points=[[1000,900]]",
		"--preset hills moved.toml --seed 13 --set MASSIF.points=[1000,900]",
		"bare.gully --layout plan.geojson",
	} {
		gully(t, "erode -o got.r32 "+line+smallLevel)
		if !sameFiles("got.r32", "want.r32") {
			t.Errorf("%s gives another terrain", line)
		}
	}
}

func TestARecipeWithoutStagesTakesThoseOfAPreset(t *testing.T) {
	withPlans(t)
	gully(t, "convert in.png --cell 80 --height-range 0:300 -o local.tif")
	create("region.toml", []byte("[terrain]\nsea = 12\n"+planTOML+"preset = \"canyon\"\n"))
	for line, want := range map[string]string{
		"plan.toml --size 32":                   sim.Presets()[0],
		"region.toml --size 32":                 sim.Presets()[0],
		"region.toml --size 32 --preset island": "island",
		"local.tif --recipe plan.toml":          "detail",
	} {
		gully(t, "erode --backend cpu -o got.gully "+line)
		got, preset := currentTake("got.gully").Recipe(), testbed.Must(sim.Preset(want))
		for _, section := range preset.Sections() {
			if _, found := got.Section(section.Name); !found || got.Get("preset.name") != want {
				t.Errorf("%s lacks %s's %s", line, want, section.Name)
			}
		}
		hasValues := got.Get("terrain.sea") == "12" && got.Get("terrain.flood") == "none" && got.Get("colorado.preset") == "canyon"
		if len(got.Objects()) != 3 || hasValues != strings.HasPrefix(line, "region") {
			t.Errorf("%s runs\n%s", line, got.TOML())
		}
	}
}

func TestSetReachesObjectsAndMasksAndKeepsStrokes(t *testing.T) {
	withPlans(t)
	engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
	defer engine.Close()
	recipe := testbed.Must(sim.ParseRecipe([]byte("terrain = {size = 32, extent = 4000}\nstage = [{process = 'thermal'}]" + planTOML + highTOML)))
	testbed.Must(0, engine.Start(recipe, nil))
	testbed.Must(0, engine.Paint(sim.Stroke{Tool: "raise", Radius: 0.1, Strength: 1, Dabs: []sim.Dab{{East: 0.2, South: 0.8}}}))
	testbed.Must(0, project.Write("own.gully", &project.Project{Takes: []project.Take{{Name: "a", Checkpoint: engine.Moment(), Size: "32", Preview: 32}}}))

	sets := map[string]string{"massif.points": "[[1500, 900]]", "high.1.above": "40", "thermal.mask": "high", "colorado.preset": "hills"}
	line := "erode own.gully -o changed.gully"
	for key, value := range sets {
		line += fmt.Sprintf(" --set '%s=%s'", key, value)
	}
	gully(t, line)
	take := currentTake("changed.gully")
	for key, want := range sets {
		if got := take.Recipe().Get(key); got != want {
			t.Errorf("%s is %s", key, got)
		}
	}
	if edits := take.Timeline().Edits; len(edits) != 1 || edits[0].Stroke == nil {
		t.Errorf("the edits are %v", edits)
	}
}

func TestAStageTakesAnObjectThatALayoutHasJustAdded(t *testing.T) {
	withPlans(t)
	const run = "erode in.png --extent 4000 --height-range 0:3000 --layout region.toml "
	create("region.toml", []byte(planTOML[strings.LastIndex(planTOML, "[[object]]"):]))
	gully(t, run+"--stage 'thermal rate=0' -o before.r32")
	gully(t, run+"--stage 'thermal angle=5 mask=colorado' -o after.r32")
	var inside, outside int
	before := values("before.r32", "")
	for i, height := range values("after.r32", "") {
		if height != before[i] && i%48 >= 24 && i/48 < 12 {
			inside++
		} else if height != before[i] {
			outside++
		}
	}
	if inside < 100 || outside > 0 {
		t.Errorf("%d cells have changed in the region, and %d outside it", inside, outside)
	}
}

func TestMasksAreExportedInEveryFormat(t *testing.T) {
	withPlans(t)
	const run = "plan.toml --layout high.toml --maps Colorado,high --size 33 --extent 4000 "
	// The region is the cells east of 2000 m and north of 1000 m. Its edges cross column 16 and row 8.
	checkRegion := func(file string, at func(x, y int) float64) {
		for i := range 33 * 33 {
			x, y, want := i%33, i/33, 0.0
			if x > 16 && y < 8 {
				want = 1
			}
			if x != 16 && y != 8 && at(x, y) != want {
				t.Fatalf("%s has %g at %d,%d", file, at(x, y), x, y)
			}
		}
	}
	for _, command := range []string{"erode --stage thermal ", "convert "} {
		for _, extension := range []string{".r32", ".exr", ".tif"} {
			gully(t, command+run+"-o out"+extension)
			region := values("out_colorado"+extension, "")
			checkRegion(extension, func(x, y int) float64 { return float64(region[33*y+x]) })
			heights, whites := values("out"+extension, ""), 0
			for i, white := range values("out_high"+extension, "") {
				if heights[i] < 450 && white != 0 || heights[i] > 550 && white != 1 {
					t.Fatalf("%s: the mask is %g at %g m", command, white, heights[i])
				}
				whites += int(white)
			}
			if whites == 0 {
				t.Errorf("%s: no ground is high", command)
			}
		}
	}
	for _, output := range []string{"a.png", "b.r16", "c.glb", "d.raw --for unity"} {
		gully(t, "convert "+run+"-o "+output)
		picture, _, err := image.Decode(bytes.NewReader(content(output[:1] + "_colorado.png")))
		testbed.Must(0, err)
		checkRegion(output, func(x, y int) float64 {
			red, _, _, _ := picture.At(x, y).RGBA()
			return float64(red) / math.MaxUint16
		})
	}
	if _, said := gully(t, "erode --stage thermal --set colorado.enabled=false -o e.png "+run); !strings.Contains(said, "colorado is all black") {
		t.Errorf("a hidden object gives %s", said)
	}
	if text := string(content("d_unity.txt")); !strings.Contains(text, "d_colorado.png: black to white is 0 to 1") {
		t.Errorf("the record is\n%s", text)
	}
}

func TestAProjectsMasksAreTheSameStoredOrReplayed(t *testing.T) {
	withPlans(t)
	create("wet.toml", []byte(`mask = [{name = "wet", rules = [{of = "flow", above = 200}, {of = "slope", below = 40}]}]`))
	gully(t, "erode plan.toml --layout wet.toml -o level.gully"+smallLevel)
	gully(t, "erode level.gully --maps wet,pass -o replayed.r32")
	gully(t, "convert level.gully --maps wet,pass -o stored.r32")
	for _, name := range []string{"wet", "pass"} {
		got := values("stored_"+name+".r32", "")
		if !sameFiles("stored_"+name+".r32", "replayed_"+name+".r32") || slices.Min(got) != 0 || slices.Max(got) < 0.5 {
			t.Errorf("%s differs, or is only %g to %g", name, slices.Min(got), slices.Max(got))
		}
	}
	gully(t, "convert level.gully --size 64 --maps pass -o larger.r32")
	if got := values("larger_pass.r32", ""); len(got) != 64*64 || slices.Max(got) != 1 {
		t.Errorf("at another size the road has %d cells, up to %g", len(got), slices.Max(got))
	}
}

func TestFewerTilesLeaveNoneOfAMaskBehind(t *testing.T) {
	withPlans(t)
	const run = "convert plan.toml --size 65 --extent 4000 "
	gully(t, run+"--tiles 4 --maps pass,massif -o out.png")
	gully(t, run+"--tiles 4 --maps slope -o out_other.png")
	gully(t, run+"--tiles 2 --maps pass -o out.png")
	for file, want := range map[string]bool{
		"out_pass_x1_y1.png": true, "out_pass_x3_y3.png": false, "out_massif_x0_y0.png": false,
		"out_other_x3_y3.png": true, "out_other_slope_x3_y3.png": true,
	} {
		if atomicfile.Exists(file) != want {
			t.Errorf("%s exists: %v", file, !want)
		}
	}
}

func TestAProjectHoldsItsStampsAndImages(t *testing.T) {
	withPlans(t)
	testbed.Must(0, os.Mkdir("sub", 0o700))
	create("sub/crater.png", content("in.png"))
	createHalves("sub/west.png")
	create("sub/r.toml", []byte(fmt.Sprintf(stampTOML, "crater.png")+
		"[[mask]]\nname = 'west'\nrules = [{of = 'image', file = 'west.png'}]\n[[stage]]\nprocess = 'thermal'\nmask = 'west'"))
	gully(t, "erode sub/r.toml --maps west -o want.r32"+smallLevel)
	gully(t, "erode sub/r.toml --set crater.points=[1000,1000] -o moved.r32"+smallLevel)
	gully(t, "erode sub/r.toml -o level.gully"+smallLevel)
	testbed.Must(0, os.RemoveAll("sub"))
	gully(t, "erode level.gully --maps west -o got.r32")
	gully(t, "erode level.gully --set crater.enabled=false -o hidden.gully")
	gully(t, "erode hidden.gully --set crater.enabled=true --set crater.points=[1000,1000] -o got-moved.r32")
	if !sameFiles("got.r32", "want.r32") || !sameFiles("got_west.r32", "want_west.r32") ||
		!sameFiles("got-moved.r32", "moved.r32") || sameFiles("moved.r32", "want.r32") {
		t.Error("the project gives another terrain than its files did")
	}
}

func TestBadLayoutsNameTheCauseAndWriteNothing(t *testing.T) {
	withPlans(t)
	create("gone.toml", fmt.Appendf(nil, stampTOML, "gone.png"))
	create("own.toml", fmt.Appendf(nil, stampTOML, "in.png"))
	create("notes.txt", content("in.png"))
	create("notes.toml", fmt.Appendf(nil, stampTOML, "notes.txt"))
	create("notes.json", []byte(`{"type": "Feature", "properties": {"file": "notes.txt"}, "geometry": {"type": "Point", "coordinates": [900, 900]}}`))
	create("odd.r16", make([]byte, 2*17*19))
	create("bow.geojson", []byte(strings.Replace(plan, "[4500, -500], [4500, 1000]", "[4500, 1000], [4500, -500]", 1)))
	create("whole.toml", []byte("stage = [{process = 'thermal'}]"))
	create("worn.toml", []byte(`mask = [{name = "worn", rules = [{of = "wear", above = 1}]}]`))
	gully(t, "erode gone.toml --set crater.enabled=false --stage thermal -o hidden.gully"+smallLevel)
	for line, words := range map[string]string{
		"erode gone.toml":   "the stamp crater: .*gone.png: there is no such file",
		"convert gone.toml": "the stamp crater: .*gone.png: there is no such file",
		"erode hidden.gully --set crater.enabled=true":      "the stamp crater: .*gone.png was missing .* --set crater.file=FILE",
		"erode own.toml --set crater.file=odd.r16":          "the stamp crater: odd.r16: .*gully convert",
		"erode own.toml --relief in.png":                    "in.png is an input",
		"erode --layout own.toml --relief in.png":           "in.png is an input",
		"erode --layout plan.geojson --report plan.geojson": "plan.geojson is an input",
		"erode notes.toml":                                  "notes.txt, which is not named like a heightmap; .* --set crater.file=FILE",
		"erode --layout notes.toml":                         "notes.txt, which is not named like a heightmap",
		"erode hidden.gully --layout notes.toml":            "notes.txt, which is not named like a heightmap",
		"convert hidden.gully --layout notes.toml":          "notes.txt, which is not named like a heightmap",
		"erode --layout notes.json":                         "notes.txt, which is not named like a heightmap",
		"erode --layout bow.geojson":                        `bow.geojson: feature 3 \("colorado"\): its outline crosses itself`,
		"erode --layout none.geojson":                       "none.geojson: there is no such file",
		"erode --layout in.png":                             "in.png: line 1 is not valid JSON",
		"erode --layout ''":                                 "--layout is empty",
		"erode plan.geojson":                                "this is GeoJSON, .* --layout",
		"erode --layout hidden.gully":                       "is a project",
		"erode --layout whole.toml":                         "has no objects or masks",
		"erode whole.toml --preset hills":                   "both say what to run",
		"erode plan.toml --maps pas":                        `there is no map "pas"; .*massif, pass, colorado`,
		"erode plan.toml --relief a.png --overlay pas":      `no mask or object "pas"; .*massif, pass, colorado`,
		"erode plan.toml --set massif.hight=3":              `massif has no key "hight"`,
		"erode --stage 'thermal mask=steep'":                `"steep", and there is no mask or object`,
		"convert worn.toml --maps worn":                     "the mask worn needs the layer wear.*gully erode",
	} {
		status, _, stderr := try(t.Context(), line+" --size 32 -o out.png")
		if status == statusDone || !regexp.MustCompile(words).MatchString(stderr) || atomicfile.Exists("out.png") {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
	gully(t, "erode notes.toml --set crater.file=notes.txt --stage thermal -o out.png"+smallLevel)
	gully(t, "erode hidden.gully --set crater.enabled=true --set crater.file=in.png -o out.png")
}

func TestInfoAndRenderShowTheLayout(t *testing.T) {
	withPlans(t)
	gully(t, "erode plan.toml --layout high.toml --set pass.enabled=false --stage thermal -o level.gully"+smallLevel)
	var info fileInfo
	text, _ := gully(t, "info level.gully --json")
	testbed.Must(0, json.Unmarshal([]byte(text), &info))
	want := []objectInfo{{"massif", "peak", 1, false}, {"pass", "road", 2, true}, {"colorado", "region", 4, false}}
	if !slices.Equal(info.Objects, want) || !slices.Equal(info.Masks, []string{"high"}) {
		t.Errorf("info gives %s", text)
	}
	create("small.toml", []byte("terrain = {size = 32, extent = 4000, height_max = 100}"+planTOML))
	text, _ = gully(t, "info small.toml --json")
	testbed.Must(0, json.Unmarshal([]byte(text), &info))
	if *info.Max < 1000 || info.Objects[1].Hidden {
		t.Errorf("info gives %s", text)
	}
	for _, input := range []string{"small.toml", "small.toml --erode", "level.gully", "in.png --extent 4000 --layout plan.geojson"} {
		gully(t, "render "+input+" -o plain.png")
		gully(t, "render "+input+" --overlay colorado -o tinted.png")
		plain, _, _ := image.Decode(bytes.NewReader(content("plain.png")))
		tinted, _, _ := image.Decode(bytes.NewReader(content("tinted.png")))
		if east := plain.Bounds().Dx() - 3; plain.At(east, 2) == tinted.At(east, 2) || plain.At(2, 28) != tinted.At(2, 28) {
			t.Errorf("%s: the tint is not in the north-east alone", input)
		}
	}
}

func TestCompletionKnowsObjectsAndMasks(t *testing.T) {
	withPlans(t)
	for line, want := range map[string]string{
		"erode plan.toml --set mas":                            "massif.",
		"erode --layout plan.geojson --set pass.max":           "pass.max_grade=",
		"erode plan.toml --set massif.po":                      "massif.points=",
		"erode plan.toml --set colorado.preset=can":            "colorado.preset=canyon",
		"erode high.toml --set high.1.ab":                      "high.1.above=",
		"erode high.toml --set high.1.of=sl":                   "high.1.of=slope",
		"erode high.toml --stage thermal --set thermal.mask=h": "thermal.mask=high",
		"erode --layout high.toml --stage 'thermal mask=h'":    "thermal mask=high",
		"convert plan.toml --maps slope,pa":                    "slope,pass",
		"render plan.toml --overlay col":                       "colorado",
		"params rid":                                           "ridge",
	} {
		offers, _ := gully(t, "__complete "+line)
		if got, _, _ := strings.Cut(strings.ReplaceAll(offers, "\t", "\n"), "\n"); got != want {
			t.Errorf("%s offers %q", line, offers)
		}
	}
}
