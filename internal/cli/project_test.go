package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const plainRun = "in.png --cell 30 --height-range 0:600 --stage 'rainfall drops=900' --stage 'thermal angle=25' --backend cpu "

// same runs two command lines, and compares what they write. It returns the first one's messages.
func same(t *testing.T, line, other string) (stderr string) {
	t.Helper()
	_, stderr = gully(t, line+" -o got.png")
	gully(t, other+" -o want.png")
	if !bytes.Equal(content("got.png"), content("want.png")) {
		t.Errorf("%s differs from %s", line, other)
	}
	return stderr
}

// amend changes a project's file.
func amend(path string, change func(p *project.Project)) {
	p := testbed.Must(project.Read(path))
	change(p)
	testbed.Must(0, project.Write(path, p))
}

func TestAProjectGivesWhatItsCommandLineWould(t *testing.T) {
	inScratch(t)
	gully(t, "erode --size 48x32 --seed 8 --stage 'thermal rate=0' -o other.png")
	const run = plainRun + "--rain other.png "
	for _, name := range []string{"in.png", "other.png"} {
		create("own-"+name, content(name))
	}
	gully(t, "erode "+strings.NewReplacer("in.png", "own-in.png", "other.png", "own-other.png").Replace(run)+"-o a.gully")
	testbed.Must(0, os.Remove("own-in.png"))
	create("own-other.png", content("in.png"))

	for flags, plain := range map[string]string{
		"":                                run,
		"--size 72":                       run + "--size 72",
		"--size 72x48 --seed 4":           run + "--size 72 --seed 4",
		"--set thermal.angle=9 --sea 100": run + "--set thermal.angle=9 --sea 100",
		"--lock in.png --edges closed":    run + "--lock in.png --edges closed",
		"--rain own-other.png":            plainRun + "--rain in.png",
		"--set rain_mask.file=":           plainRun,
		"--set source.file=other.png":     strings.Replace(run, "in.png", "other.png", 1),
		"--frames f --frame-count 2":      run,
	} {
		if log := same(t, "erode a.gully "+flags, "erode "+plain); strings.Contains(log, "differ") || strings.Contains(log, "playhead") {
			t.Errorf("%s says %s", flags, log)
		}
	}
	same(t, "convert a.gully", "erode "+run)
	gully(t, "erode "+run+"--maps wear --relief relief.png --show wear -o plain.r32")
	gully(t, "erode a.gully --maps wear --report r.json -o replayed.r32")
	var report sim.Report
	testbed.Must(0, json.Unmarshal(content("r.json"), &report))
	if report.Stages[0].Updates == 0 || !bytes.Equal(content("replayed_wear.r32"), content("plain_wear.r32")) {
		t.Errorf("the wear differs, or the report is empty: %+v", report)
	}
	same(t, "render a.gully --show wear", "render a.gully --erode --show wear")
	if !bytes.Equal(content("got.png"), content("relief.png")) {
		t.Error("the stored layers give another picture")
	}
	same(t, "convert a.gully --size 30", "convert plain.r32 --raw-size 48x32 --cell 30 --size 30")

	gully(t, "erode a.gully --size 72 --seed 4 -o b.gully")
	same(t, "erode b.gully", "erode "+run+"--size 72 --seed 4")
	same(t, "erode b.gully --take 'take 1'", "erode "+run)

	create("seen.gully", content("a.gully"))
	amend("seen.gully", func(p *project.Project) {
		p.View = new(render.DefaultView())
		p.View.Palette, p.View.SunHeight, p.View.SunBearing = "desert", 50, 90
	})
	same(t, "render seen.gully --sun-bearing 10", "render a.gully --palette desert --sun-height 50 --sun-bearing 10")
}

func TestAReplayStopsAtThePlayheadUnlessItBuilds(t *testing.T) {
	inScratch(t)
	gully(t, "convert in.png -o new.gully")
	if log := same(t, "erode new.gully", "convert in.png"); !strings.Contains(log, "playhead is at 0%") {
		t.Errorf("erode says %s", log)
	}
	gully(t, "erode "+plainRun+"-o a.gully")
	amend("a.gully", func(p *project.Project) {
		engine := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu"}))
		defer engine.Close()
		p.Bookmarks = []project.Bookmark{{Take: p.Takes[0]}}
		testbed.Must(0, engine.Restore(t.Context(), p.Takes[0].Checkpoint.At(0.5)))
		p.Bookmarks[0].Name, p.Takes[0].Checkpoint, p.Terrain = "Done", engine.Moment(), testbed.Must(engine.Snapshot())
	})
	for _, flags := range []string{"", "--frames f --frame-count 3"} {
		if log := same(t, "erode a.gully "+flags, "convert a.gully"); !strings.Contains(log, "--finish") || strings.Contains(log, "differs") {
			t.Errorf("erode says %s", log)
		}
	}
	if len(testbed.Must(filepath.Glob("f/height_*"))) != 3 {
		t.Error("there are not three frames")
	}
	for _, flags := range []string{"--finish", "--size 48", "--take Done"} {
		same(t, "erode a.gully "+flags, "erode "+plainRun)
	}
	var info fileInfo
	out, _ := gully(t, "info a.gully --json")
	testbed.Must(0, json.Unmarshal([]byte(out), &info))
	if info.Width != 48 || *info.Cell != [2]float64{30, 30} || !info.Takes[0].Current ||
		info.Takes[0].Playhead < 0.5 || info.Takes[0].Playhead > 0.6 || info.Bookmarks[0] != (takeInfo{"Done", false, 48, 1, 1, 0}) {
		t.Errorf("info says %s", out)
	}
	amend("a.gully", func(p *project.Project) { p.Built = true })
	same(t, "erode a.gully", "erode "+plainRun)
	amend("a.gully", func(p *project.Project) { p.Built, p.Takes[0].Size = false, "96" })
	same(t, "erode a.gully", "erode "+plainRun+"--size 96")
	if _, log := gully(t, "convert a.gully -o x.png"); !strings.Contains(log, "a preview of 48x32") {
		t.Errorf("convert says %s", log)
	}
}

func TestAReplayThatDiffersFromTheStoredTerrainSaysSo(t *testing.T) {
	t.Chdir(t.TempDir())
	create("r.toml", []byte("scales.enabled = true\nterrain = {size = 128, aspect = 4}\nstage = [{process = 'thermal', iterations = 3}]"))
	gully(t, "erode r.toml --backend cpu -o a.gully")
	amend("a.gully", func(p *project.Project) {
		heights := p.Terrain.Heightmap()
		heights.Values = slices.Clone(heights.Values)
		heights.Values[9] += 2
		p.Terrain = testbed.Must(sim.NewSnapshot(heights, nil))
	})
	for _, flags := range []string{"", "--size 200"} {
		if log := same(t, "erode a.gully "+flags, "erode r.toml --backend cpu "+flags); !strings.Contains(log, "stored terrain by up to 2 m") {
			t.Errorf("%q says %s", flags, log)
		}
	}
}

func TestWhatMakesNoSenseForAProjectIsRefused(t *testing.T) {
	inScratch(t)
	gully(t, "erode "+plainRun+"-o a.gully")
	create("cut.gully", content("a.gully")[:900])
	create("bare.gully", content("a.gully"))
	amend("bare.gully", func(p *project.Project) { p.Terrain, p.Takes = nil, append(p.Takes, p.Takes...) })
	testbed.Must(0, os.Symlink("a.gully", "link.png"))
	before, whole := testbed.Must(filepath.Glob("*")), content("a.gully")
	for _, c := range []struct {
		status     int
		line, want string
	}{
		{1, "erode cut.gully -o o.png", "cut.gully: the project is cut off"},
		{1, "info cut.gully", "cut off"},
		{1, "convert bare.gully -o o.png", "no stored terrain"},
		{1, "erode a.gully -o no/o.gully", "no folder"},
		{2, "erode a.gully -o ./a.gully", "would be lost"},
		{2, "erode a.gully -o o.png --report a.gully", "would be lost"},
		{2, "erode a.gully --lock in.png -o in.png", "would be lost"},
		{2, "render a.gully -o link.png", "would be lost"},
		{2, "convert a.gully -o o.gully", "a project already"},
		{2, "erode a.gully -o o.png --preset canyon", "both say what to run"},
		{2, "erode a.gully -o o.png --stage thermal", "both say what to run"},
		{2, "erode a.gully -o o.png --size 64x64 --fit crop", "keeps its shape, which is 64x43"},
		{2, "erode a.gully -o o.png --raw-size 48x32", "own heights"},
		{2, "erode a.gully -o o.png --take Best", `use one of "Take 1"`},
		{2, "erode bare.gully -o o.png --take 'Take 1'", "rename one"},
		{2, "erode a.gully -o o.png --set thermal.angle=95", "1 to 89"},
		{2, "erode in.png -o o.png --finish", "needs a project"},
		{2, "erode in.png -o o.gully --maps flow", "is a project"},
		{2, "render a.gully --cell 5 --show wear -o o.png", "add --erode"},
	} {
		status, _, stderr := try(t.Context(), c.line)
		if status != c.status || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, %q; want %d, %q", c.line, status, stderr, c.status, c.want)
		}
		if after := testbed.Must(filepath.Glob("*")); !slices.Equal(after, before) || !bytes.Equal(content("a.gully"), whole) {
			t.Fatalf("%s left %v", c.line, after)
		}
	}
}

func TestWorkFromTheEditorIsReplacedOnlyOnRequest(t *testing.T) {
	inScratch(t)
	const line = "erode in.png --stage thermal -o a.gully"
	gully(t, line)
	gully(t, line) // a script may replace its own result
	p := testbed.Must(project.Read("a.gully"))
	p.View = new(render.DefaultView())
	testbed.Must(0, project.Write("a.gully", p))
	edited := content("a.gully")
	for _, line := range []string{line, "convert in.png -o a.gully"} {
		if status, _, said := try(t.Context(), line); status != statusUsage || !strings.Contains(said, "--replace") || !bytes.Equal(content("a.gully"), edited) {
			t.Errorf("%s: status %d: %s", line, status, said)
		}
	}
	gully(t, line+" --replace")
	if bytes.Equal(content("a.gully"), edited) {
		t.Error("--replace has not replaced it")
	}
}

func TestASourceIsSparedAfterItsFolderHasMoved(t *testing.T) {
	inScratch(t)
	testbed.Must(0, os.Mkdir("old", 0o700))
	testbed.Must(0, os.Rename("in.png", "old/in.png"))
	gully(t, "erode old/in.png --stage thermal -o old/a.gully")
	testbed.Must(0, os.Rename("old", "new"))
	if status, _, said := try(t.Context(), "erode new/a.gully -o new/in.png"); status != statusUsage || !strings.Contains(said, "is an input") {
		t.Errorf("status %d: %s", status, said)
	}
}
