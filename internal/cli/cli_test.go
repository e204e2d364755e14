package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	_ "image/png"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// split cuts a command line at spaces, except within single quotes.
func split(line string) (args []string) {
	for i, part := range strings.Split(line, "'") {
		if i%2 == 1 {
			args = append(args, part)
		} else {
			args = append(args, strings.Fields(part)...)
		}
	}
	return args
}

func try(ctx context.Context, line string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	defer debug.SetGCPercent(100) // which a large job lowers for the rest of its process
	status = run(ctx, split(line), &out, &errs, nil)
	return status, out.String(), errs.String()
}

func gully(t *testing.T, line string) (stdout, stderr string) {
	t.Helper()
	status, stdout, stderr := try(t.Context(), line)
	if status != statusDone {
		t.Fatalf("%s: status %d: %s", line, status, stderr)
	}
	return stdout, stderr
}

// inScratch moves to an empty folder with a 48x32 heightmap, in.png.
func inScratch(t *testing.T) {
	t.Chdir(t.TempDir())
	gully(t, "erode --size 48x32 --stage 'thermal rate=0' -o in.png")
}

func content(name string) []byte      { return testbed.Must(os.ReadFile(name)) }
func create(name string, data []byte) { testbed.Must(0, os.WriteFile(name, data, 0o600)) }

func values(name, size string) []float32 {
	m, err := heightmap.Open(name, importing.Decoding{RawSize: size})
	return testbed.Must(m, err).Values
}

func TestEveryWayToSayARunGivesTheSameFile(t *testing.T) {
	inScratch(t)
	testbed.Must(0, os.Mkdir("sub", 0o700))
	create("sub/r.toml", []byte(`source.file = "../in.png"
		terrain = {cell = 30, height_min = -20, height_max = 600, edges = "fixed", seed = 5}
		stage = [{process = "rainfall", drops = 900}, {process = "thermal", angle = 25}]`))
	const scale = "in.png --height-range -20:600 --edges fixed --seed 5 "
	gully(t, "erode sub/r.toml --backend cpu -o want.r32")
	for _, line := range []string{
		"--recipe sub/r.toml --threads 3",
		scale + "--cell 30 --stage 'rainfall drops=900' --stage 'thermal angle=25'",
		scale + "--extent 1440 --stage rainfall --stage thermal --set thermal.angle=25 --set rainfall.drops=900",
		"sub/r.toml --frames frames --frame-count 3",
	} {
		gully(t, "erode --backend cpu -o got.r32 "+line)
		if !bytes.Equal(content("got.r32"), content("want.r32")) {
			t.Errorf("%s gives another terrain", line)
		}
	}
}

func TestTheReportBalances(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		inScratch(t)
		const input = "in.png --cell 10 --height-range 0:200 "
		gully(t, "convert "+input+"-o before.r32")
		gully(t, "erode "+input+"-o after.r32 --report r.json --stage 'thermal angle=5 iterations=7' --backend "+backend)
		var report struct {
			Backend, Device, SIMD string
			Threads               int
			Seconds               float64
			Stages                []map[string]any
			Volume                map[string]float64 `json:"volume_m3"`
		}
		testbed.Must(0, json.Unmarshal(content("r.json"), &report))
		stage := report.Stages[0]
		if report.Backend != backend || report.Device == "" || report.SIMD == "" || report.Threads < 1 || report.Seconds <= 0 ||
			stage["process"] != "thermal" || stage["backend"] != backend || stage["updates"] != 7.0*(48+16)*(32+16) || len(report.Volume) != 7 {
			t.Errorf("the report is %s", content("r.json"))
		}
		gained := testbed.Mean(testbed.Change(values("before.r32", "48x32"), values("after.r32", "48x32"), 48, 0)) * 48 * 32 * 100
		if math.Abs(gained+report.Volume["exported"]) > 1e-5*report.Volume["eroded"] {
			t.Errorf("the terrain gained %g m³, and the report says %v", gained, report.Volume)
		}
	})
}

func TestFramesShareARangeAndEndWithTheResult(t *testing.T) {
	inScratch(t)
	_, log := gully(t, "erode in.png --cell 9 --height-range 0:300 -o out.r32 --frames 'my frames/a' --frame-count 5")
	if names := testbed.Must(filepath.Glob("my frames/a/*")); len(names) != 10 || filepath.Base(names[9]) != "relief_0005.png" {
		t.Fatalf("the frames are %v", names)
	}
	_, span, _ := strings.Cut(log, "5 frames; height range ")
	gully(t, "convert out.r32 --raw-size 48x32 --cell 9 -o last.png --out-range "+strings.Fields(span)[0])
	if !bytes.Equal(content("last.png"), content("my frames/a/height_0005.png")) || bytes.Equal(content("last.png"), content("my frames/a/height_0004.png")) {
		t.Error("the last frame, and only the last, should be the result")
	}
}

func TestConvertKeepsLevelsAndChangesSize(t *testing.T) {
	inScratch(t)
	gully(t, "convert in.png -o a.r16")
	gully(t, "convert a.r16 --raw-size 48x32 --height-range 100:900 -o a.r32")
	if metres := values("a.r32", "48x32"); slices.Min(metres) != 100 || slices.Max(metres) != 900 {
		t.Errorf("the heights are %g to %g m", slices.Min(metres), slices.Max(metres))
	}
	gully(t, "convert a.r32 --raw-size 48x32 -o b.r16")
	if !bytes.Equal(content("b.r16"), content("a.r16")) {
		t.Error("the levels changed on the way round")
	}
	for line, want := range map[string]string{
		"convert in.png --size 96":                  "96x64",
		"convert in.png --size 20x20 --fit crop":    "20x20",
		"render in.png":                             "48x32",
		"render in.png --size 300 --palette Desert": "300x200",
		"render in.png --size 64x99 --zoom 2":       "64x99",
		"erode in.png -o x.r16 --size 33 --relief":  "33x22",
	} {
		if !strings.HasSuffix(line, "--relief") {
			line += " -o"
		}
		gully(t, line+" c.png")
		if config, _, err := image.DecodeConfig(bytes.NewReader(content("c.png"))); err != nil || fmt.Sprint(config.Width, "x", config.Height) != want {
			t.Errorf("%s gives %dx%d, want %s", line, config.Width, config.Height, want)
		}
	}
}

func TestInfoDescribesTheFileAsStored(t *testing.T) {
	t.Chdir(t.TempDir())
	cells := make([]float32, 16*16)
	for i := range cells {
		cells[i] = 100.5 + float32(i)
	}
	cells[0] = float32(math.NaN())
	create("a.r32", testbed.Must(binary.Append(nil, binary.LittleEndian, cells)))
	const start = `{"width":16,"height":16,"cell_m":null,"units":"m","min":101.5,"max":355.5,"mean":228.5,"nodata_cells":1`
	for flags, end := range map[string]string{"": "}", "--at 3,1": `,"value":119.5}`, "--at 0,0": `,"value":null}`} {
		if out, _ := gully(t, "info a.r32 --json "+flags); out != start+end+"\n" {
			t.Errorf("%q gives %s", flags, out)
		}
	}
	if out, _ := gully(t, "info a.r32"); !strings.Contains(out, "101.5 to 355.5") {
		t.Errorf("the text is %s", out)
	}
}

func TestBadInputGetsOneLineAStatusAndNoOutput(t *testing.T) {
	inScratch(t)
	create("cut.png", content("in.png")[:500])
	create("bad.toml", []byte("[[stage]]\nprocess = 'thermal'\nangel = 3"))
	create("r.toml", []byte("source.file = 'in.png'\n[[stage]]\nprocess = 'thermal'"))
	before := testbed.Must(filepath.Glob("*"))
	for _, c := range []struct {
		status     int
		line, want string
	}{
		{1, "erode gone.png -o o.png --frames f", "gone.png: there is no such file"},
		{1, "erode 'two\nlines.png' -o o.png", "no such file"},
		{1, "erode cut.png -o o.png", "cut off"},
		{1, "render cut.png -o o.png", "cut off"},
		{1, "info bad.toml", `bad.toml: thermal has no key "angel"`},
		{1, "erode --recipe bad.toml -o o.png", `bad.toml: thermal has no key "angel"`},
		{1, "erode in.png -o no/o.png", "no folder"},
		{1, "erode in.png -o o.png --report no/r.json", "no folder"},
		{1, "convert in.png -o o.png --size 64x64", "--fit"},
		{2, "erod", "did you mean erode"},
		{2, "erode in.png", "no output"},
		{2, "convert -o o.png", "input is missing"},
		{2, "erode in.png cut.png -o o.png", "too many"},
		{2, "erode in.png o.png", "put -o before it"},
		{2, "erode in.png --maps splat normal -o o.png", "put commas"},
		{2, "in.png -o o.png", "as in gully-cli erode"},
		{2, "erode -o o.bmp", ".png, .r16, .raw"},
		{2, "erode -o o.png --colour red", "unknown flag"},
		{2, "erode -o o.png --size 8", "at least 16"},
		{2, "erode -o o.png --seed -1", "--seed: -1 is out of range"},
		{2, "erode -o o.png --edges round", "open, fixed, closed, wrap"},
		{2, "erode -o o.png --backend tpu", "auto, cpu, gpu"},
		{2, "erode -o o.png --threads -2", "1 to 256"},
		{2, "erode -o o.png --cell 1 --extent 9", "remove one"},
		{2, "erode -o o.png --out-range 9:1", "lower height first"},
		{2, "erode -o o.png --height-range nan:1", "not a range"},
		{2, "erode -o o.png --stage thermal --set thermal.angle=95", "1 to 89"},
		{2, "erode -o o.png --set angle=5", "begin it with"},
		{2, "erode -o o.png --stage 'rainfall drop=5'", `no key "drop"`},
		{2, "erode -o o.png --frame-count 5", "--frames"},
		{2, "erode -o o.png --relief ./o.png", "two outputs"},
		{2, "erode in.png -o ./in.png", "would be lost"},
		{2, "convert in.png -o in.png", "would be lost"},
		{2, "erode -o o.png --stage thermal --set thermal.passes=5", "the key of Passes is iterations"},
		{2, "convert r.toml -o in.png", "would be lost"},
		{2, "render r.toml -o in.png", "would be lost"},
		{2, "erode r.toml -o o.png --relief in.png", "would be lost"},
		{2, "erode r.toml -o o.png --report r.toml", "would be lost"},
		{2, "render in.png -o in.png", "would be lost"},
		{2, "render in.png -o o.png --zoom 0", "out of range"},
		{2, "render in.png -o o.png --show wear", "add --erode"},
		{2, "render in.png -o o.png --show moss", "use one of terrain"},
		{2, "erode -o o.png --palette desert", "needs a picture"},
		{2, "info in.png --at 48,0", "outside"},
		{2, "params wind", "no process"},
		{2, "in.png", "put a command before it"},
		{2, "erode '' -o o.png", "argument is empty"},
		{2, "erode -o o.png --recipe ''", "--recipe is empty"},
		{2, "erode -o o.png --lock=", "--lock is empty"},
		{2, "erode --maps flow, wear -o o.png", "put commas"},
		{2, "erode -o out/", "add a file name"},
		{2, "erode -o .png", "has no name"},
		{2, "erode -o o.png --maps ''", "--maps is empty"},
		{2, "erode -o o.png --flip vertical", "starts from noise"},
		{2, "erode -o o.png --lock in.png --set source.crop=0,0,16x16", "starts from noise"},
		{2, "erode -o o.png --relief r.png --pitch 20", "add --view 3d"},
		{2, "erode -o o.gully --out-range 0:9", "is a project"},
		{2, "render in.png -o o.png --bearing 20", "add --view 3d"},
		{2, "render in.png -o o.png --threads 1", "add --erode"},
		{2, "convert in.png -o o.png --palette clay", "--maps colour"},
		{2, "-v", "unknown shorthand"},
		{2, "help erod", "did you mean erode"},
		{2, "completion csh", "bash, zsh"},
	} {
		status, stdout, stderr := try(t.Context(), c.line)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, %q; want %d, %q", c.line, status, stderr, c.status, c.want)
		}
		if after := testbed.Must(filepath.Glob("*")); !slices.Equal(after, before) {
			t.Fatalf("%s left %v", c.line, after)
		}
	}
}

func TestDoctorBenchAnd3D(t *testing.T) {
	testbed.NeedGL(t)
	inScratch(t)
	if out, _ := gully(t, "doctor"); !strings.Contains(out, "passed the self-check") || !strings.Contains(out, "works") {
		t.Errorf("doctor says %s", out)
	}
	var result struct {
		Backends []struct {
			Backend   string
			Bandwidth float64 `json:"bandwidth_bytes_per_second"`
			Processes []map[string]any
		}
	}
	out, _ := gully(t, "bench --size 16 --backend gpu --json")
	testbed.Must(0, json.Unmarshal([]byte(out), &result))
	if len(result.Backends) != 1 {
		t.Fatalf("bench says %s", out)
	}
	// Filters, glaciers and global routing run on the CPU, and the map is too small for local.
	erosions := slices.DeleteFunc(sim.Processes(), func(p sim.Section) bool { return p.Filter })
	if b := result.Backends[0]; b.Backend != "gpu" || b.Bandwidth == 0 || len(b.Processes) != len(erosions)-2 {
		t.Errorf("bench says %s", out)
	}
	for _, row := range result.Backends[0].Processes {
		for _, key := range []string{"updates", "seconds", "updates_per_second", "plain_ratio", "bytes_per_update", "bandwidth_share"} {
			if figure, _ := row[key].(float64); figure <= 0 {
				t.Errorf("bench gives %v no %s", row["name"], key)
			}
		}
	}
	out, _ = gully(t, "bench --size 64 --backend cpu")
	if strings.Count(out, "% of") != len(sim.Processes())+1 || !strings.Contains(out, "rivers-local") {
		t.Errorf("bench says %s", out)
	}
	if _, log := gully(t, "render in.png --view 3d -o a.png"); !strings.Contains(log, "1280x720") {
		t.Errorf("render says %s", log)
	}
}

func TestTheEditorGetsItsFileAndOptions(t *testing.T) {
	var got string
	editor := func(_ context.Context, file string, options sim.Options) error {
		got = fmt.Sprintln(file, options.Backend, options.Threads)
		return nil
	}
	if status := run(t.Context(), split("a.png --backend GPU --threads 3"), os.Stdout, os.Stderr, editor); status != statusDone || got != "a.png gpu 3\n" {
		t.Errorf("status %d, with %s", status, got)
	}
}

func TestMapsSeaAndNotes(t *testing.T) {
	t.Chdir(t.TempDir())
	const run = "erode --size 48x32 --sea 300 --stage rivers --stage 'hillslope max_substeps=1 diffusivity=1 step_years=50000' "
	_, log := gully(t, run+"--maps Flow,wear,water,wear --report r.json -o a.b.r32")
	var report sim.Report
	testbed.Must(0, json.Unmarshal(content("r.json"), &report))
	if used := report.Stages[1].Used["slope_cap"]; used >= 0.9 || !strings.Contains(log, fmt.Sprintf("lowered from 0.9 to %.3g", used)) {
		t.Errorf("the cap was %g, and erode says %s", used, log)
	}
	var worn float64
	wear, water := values("a.b_wear.r32", "48x32"), values("a.b_water.r32", "48x32")
	for i, height := range values("a.b.r32", "48x32") {
		worn += float64(wear[i]) * 10000 / 48 * 10000 / 48
		if math.Abs(float64(water[i]-max(300-height, 0))) > 1e-3 {
			t.Fatalf("%g m of water stands on ground at %g m", water[i], height)
		}
	}
	if math.Abs(worn/report.Volume.Eroded-1) > 1e-5 {
		t.Errorf("the wear map holds %g m³, and the ledger %g", worn, report.Volume.Eroded)
	}

	gully(t, run+"--maps flow -o a.png")
	flow, cell := values("a.b_flow.r32", "48x32"), 10000.0/48
	for i, level := range values("a_flow.png", "") {
		if want := 65535 * math.Log1p(float64(flow[i])/cell) / math.Log1p(float64(slices.Max(flow))/cell); math.Abs(float64(level)-want) > 0.6 {
			t.Fatalf("a flow of %g m is level %g, want %g", flow[i], level, want)
		}
	}
	gully(t, "erode --size 16 --maps water -o dry.png")
	if slices.Max(values("dry_water.png", "")) != 0 {
		t.Error("a dry map has water")
	}
	for line, words := range map[string]string{
		"erode --maps moss -o x.png":            "use one of sediment",
		"erode a_flow.png --maps flow -o a.png": "would be lost",
	} {
		if status, _, log := try(t.Context(), line); status != statusUsage || !strings.Contains(log, words) {
			t.Errorf("%s: status %d: %s", line, status, log)
		}
	}
}

func TestAValueWithoutEffectIsPointedOut(t *testing.T) {
	inScratch(t)
	const line = "erode --size 16 --stage thermal --set noise.gain=0.4 --set terrain.cell=5 -o o.png "
	for input, want := range map[string]int{"": 0, "in.png --size 24": 1} {
		if _, log := gully(t, line+input); strings.Count(log, "has no effect") != want {
			t.Errorf("on %q it says %s", input, log)
		}
	}
}

func TestErodeCarriesOnWhenTheGPUIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	fuse := testbed.FaultyGPU(t)
	const line = "erode --size 48 --stage 'thermal angle=10' --backend gpu --report run.json -o "
	gully(t, line+"first.r32") // only this one makes the self-check
	fuse.Store(0)
	gully(t, line+"sound.r32")
	calls := -fuse.Load()
	for _, call := range []int64{calls - 100, calls} { // in the run, and when its result is read
		fuse.Store(call)
		_, stderr := gully(t, line+"lost.r32")
		if strings.Count(stderr, "unplugged") != 1 || !strings.Contains(stderr, "s on the CPU") || !bytes.Contains(content("run.json"), []byte("unplugged")) {
			t.Errorf("it said %q, and reported %s", stderr, content("run.json"))
		}
		if !bytes.Equal(content("lost.r32"), content("sound.r32")) {
			t.Error("the result differs")
		}
	}
}
