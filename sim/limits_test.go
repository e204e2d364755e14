package sim_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const oneStage = "terrain.size = 16\n[[stage]]\nprocess = 'thermal'\niterations = 1\n"

var tiny = testbed.Must(sim.ParseRecipe([]byte(oneStage)))

func parse(text string) error {
	_, err := sim.ParseRecipe([]byte(text))
	return err
}

// logOf is a log at its start. more holds other keys, each followed by a comma.
func logOf(recipe *sim.Recipe, more string, edits ...string) []byte {
	return fmt.Appendf(nil, `{"version":1,"recipe":%s,"playhead":{"member":-1,"share":1},"end":{"member":-1,"share":1},%s"edits":[%s]}`,
		testbed.Must(json.Marshal(string(recipe.TOML()))), more, strings.Join(edits, ","))
}

func readLog(log []byte) error {
	_, err := sim.ParseLog(log, nil)
	return err
}

// longRoadTOML is an object with that many points, each as long as text can be.
func longRoadTOML(points int) string {
	text := []byte("[[object]]\nkind = 'road'\npoints = [")
	for i := range points {
		text = fmt.Appendf(text, "[%.17g, -1.2345678901234567e-30, -0.00012345678901234567],", -float64(i)*math.Pi)
	}
	return string(text) + "]\n"
}

func thermals(count int) []string { return slices.Repeat([]string{"thermal"}, count) }

func TestEachLimitIsMetAndOneMoreIsRefused(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), with(cycle, "terrain.size", "16"), nil)
	defer e.Close()
	letters := func(n int) string { return strings.Repeat("a", n) }
	setting := func(key string) func(n int) error {
		return func(n int) error { _, err := tiny.With(key, letters(n)); return err }
	}
	control := "[[control]]\nkey = 'thermal.angle'\n"
	dab := `{"east":0,"south":0}`
	for name, c := range map[string]struct {
		limit int
		try   func(n int) error
		words string
	}{
		"bytes":          {16 << 20, func(n int) error { return parse(oneStage + "#" + letters(n-len(oneStage)-1)) }, "limit is 16777216"},
		"stages in TOML": {256, func(n int) error { return parse(strings.Repeat("[[stage]]\nprocess = 'water'\n", n)) }, "256 stages"},
		"members in TOML": {256, func(n int) error {
			return parse("[[stage]]\n" + strings.Repeat("[[stage.stage]]\nprocess = 'water'\n", n-1))
		}, "256 stages"},
		"WithStages": {256, func(n int) error { _, err := tiny.WithStages(thermals(n)...); return err }, "256 stages"},
		"AddStage":   {256, func(n int) error { _, _, err := stages(thermals(n - 1)...).AddStage("water"); return err }, "256 stages"},
		"CopyStage":  {256, func(n int) error { _, _, err := stages(thermals(n - 1)...).CopyStage("thermal"); return err }, "256 stages"},
		"GroupStage": {256, func(n int) error { _, _, err := stages(thermals(n - 1)...).GroupStage("thermal"); return err }, "256 stages"},
		"repeats in TOML": {10000, func(n int) error {
			return parse(fmt.Sprintf("stage = [{repeat = %d, stage = [{process = 'water'}]}]", n))
		}, "1 to 10000"},
		"repeats in Set": {10000, func(n int) error { return e.Set("cycle.repeat", fmt.Sprint(n)) }, "1 to 10000"},
		"repeats in a log": {10000, func(n int) error {
			return readLog(logOf(cycle, "", fmt.Sprintf(`{"at":{"repeat":%d,"share":0},"key":"cycle.repeat","value":"1"}`, n-1)))
		}, "no such point"},
		"objects": {2000, func(n int) error { return parse(oneStage + strings.Repeat(longRoadTOML(2), n)) }, "2000 objects"},
		"points":  {4096, func(n int) error { return parse(oneStage + longRoadTOML(n)) }, "limit is 4096"},
		"points in all": {100000, func(n int) error {
			return parse(oneStage + strings.Repeat(longRoadTOML(3900), 25) + longRoadTOML(n-25*3900))
		}, "limit is 100000"},
		"masks": {256, func(n int) error { return parse(oneStage + strings.Repeat("[[mask]]\n", n)) }, "256 masks"},
		"rules": {16, func(n int) error {
			_, _, err := tiny.AddMask("", "["+strings.Repeat("{of = 'slope'},", n)+"]")
			return err
		}, "16 rules"},
		"files": {256, func(n int) error {
			return parse(oneStage + strings.Repeat("[[object]]\nkind = 'stamp'\npoints = [[0, 0]]\nfile = 'a.png'\n", n))
		}, "256 files"},
		"controls":          {16, func(n int) error { return parse(oneStage + strings.Repeat(control, n)) }, "16 controls"},
		"a control's label": {2048, func(n int) error { return parse(oneStage + control + "label = '" + letters(n) + "'") }, "up to 2048"},
		"a control's help":  {2048, func(n int) error { return parse(oneStage + control + "help = '" + letters(n) + "'") }, "up to 2048"},
		"help in TOML":      {2048, func(n int) error { return parse("preset.help = '" + letters(n) + "'\n" + oneStage) }, "up to 2048"},
		"a preset's name":   {2048, setting("preset.name"), "up to 2048"},
		"a source's file":   {2048, setting("source.file"), "up to 2048"},
		"a mask's file":     {2048, setting("rain_mask.file"), "up to 2048"},
		"a value in Set":    {2048, func(n int) error { return e.Set("thermal.angle", strings.Repeat("0", n-1)+"9") }, "up to 2048"},
		"a stage's name":    {40, func(n int) error { return parse(oneStage + "name = '" + letters(n) + "'") }, "up to 40"},
		"padding": {64, func(n int) error {
			_, err := sim.Foresee(with(tiny, "terrain.size", "2048", "terrain.fit", "pad", "terrain.aspect", fmt.Sprint(n)), flatGround(16, 0))
			return err
		}, "crop it"},
		"dabs in Paint": {4096, func(n int) error { return e.Paint(sim.Stroke{Tool: "rain", Radius: 0.1, Dabs: make([]sim.Dab, n)}) }, "at most 4096"},
		"dabs in a log": {4096, func(n int) error {
			return readLog(logOf(tiny, "", `{"at":{"share":0},"stroke":{"tool":"rain","radius":1,"dabs":[`+strings.Repeat(dab+",", n-1)+dab+`]}}`))
		}, "at most 4096"},
		"more laps": {1 << 24, func(n int) error { return readLog(logOf(tiny, fmt.Sprintf(`"more_laps":[%d],`, n-1))) }, "laps"},
		"levels of laps": {10, func(n int) error {
			return readLog(logOf(tiny, `"more_laps":[`+strings.Repeat("0,", n-1)+`0],`))
		}, "laps"},
		"laps in a log": {1 << 24, func(n int) error {
			return readLog(logOf(tiny, "", fmt.Sprintf(`{"at":{"lap":%d,"share":0},"key":"thermal.rate","value":"1"}`, n-1)))
		}, "no such point"},
		"levels in a log": {10, func(n int) error {
			return readLog(logOf(tiny, "", fmt.Sprintf(`{"at":{"level":%d,"share":0},"key":"thermal.rate","value":"1"}`, n-1)))
		}, "no such point"},
		"laps in a run": {1 << 24, func(n int) error {
			run := started(on("cpu"), tiny, nil)
			defer run.Close()
			check(run.Advance(forever, 1))
			run.SkipToPass(1<<24 - 2)
			return errors.Join(run.Advance(forever, float64(n)), readLog(run.Moment().Log()))
		}, "at most 16777216 times"},
	} {
		if err := c.try(c.limit); err != nil {
			t.Errorf("%s: %d is refused: %v", name, c.limit, err)
		}
		if err := c.try(c.limit + 1); err == nil || !strings.Contains(err.Error(), c.words) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: one more than %d gives %v, want %q", name, c.limit, err, c.words)
		}
	}
}

func TestTheOldestSpringDriesUpBeyondTheLimit(t *testing.T) {
	e := started(on("cpu"), tiny, nil)
	defer e.Close()
	var dabs []sim.Dab
	for i := range 257 {
		dabs = append(dabs, sim.Dab{East: float64(i%20) / 20, South: float64(i/20) / 20})
		check(e.Paint(sim.Stroke{Tool: "spring", Radius: 0.01, Strength: 1, Dabs: dabs[i:]}))
		if got := testbed.Must(e.Snapshot()).Springs(); !slices.Equal(got, dabs[max(len(dabs)-256, 0):]) {
			t.Fatalf("after %d springs there are %d", len(dabs), len(got))
		}
	}
}

func TestATakeStopsAtTheEditsThatALogCanHold(t *testing.T) {
	t.Parallel()
	long := -1.2345678901234567e-6
	for name, c := range map[string]struct {
		dabs, fewest, most int
	}{"edits": {0, 1 << 20, 1 << 20}, "bytes": {4096, 620, 630}} {
		if name == "bytes" && !thorough { // it takes a gigabyte
			continue
		}
		e := started(on("cpu"), tiny, nil)
		defer e.Close()
		stroke := sim.Stroke{Tool: "rain", Radius: 1, Dabs: slices.Repeat([]sim.Dab{{East: long, South: long, Height: long}}, c.dabs)}
		made, err := -1, error(nil)
		for ; err == nil; made++ {
			err = e.Paint(stroke)
		}
		if made < c.fewest || made > c.most || !strings.Contains(err.Error(), "export the terrain") {
			t.Errorf("%s: after %d strokes: %v", name, made, err)
		}
		if name == "edits" && e.Set("thermal.rate", "1") == nil {
			t.Error("a full take takes a value")
		}
		if !thorough {
			continue
		}
		log := e.Moment().Log()
		if err := readLog(log); err != nil {
			t.Errorf("%s: the full log of %d bytes: %v", name, len(log), err)
		}
		more := fmt.Sprintf(`"edits":[{"at":{"share":0},"stroke":%s},`, testbed.Must(json.Marshal(stroke)))
		if err := readLog(bytes.Replace(log, []byte(`"edits":[`), []byte(more), 1)); err == nil || !strings.Contains(err.Error(), "at most") {
			t.Errorf("%s: one more edit gives %v", name, err)
		}
	}
}

// largest has all the stages, the longest texts and numbers, and the most levels and repeats.
func largest() *sim.Recipe {
	wide := `"` + strings.Repeat(`\u0001`, 2048) + `"`
	text := "terrain.size = 16385\nscales = {enabled = true, feature_count = 2}\n" + fmt.Sprintf("preset = {name = %s, help = %[1]s, palette = %[1]s}\n", wide) +
		strings.Repeat(fmt.Sprintf("[[control]]\nkey = 'scales.keep'\nlabel = %s\nhelp = %[1]s\n", wide), 16) + "[[stage]]\nrepeat = 10000\n"
	most := slices.MaxFunc(sim.Processes(), func(a, b sim.Section) int { return len(a.Params) - len(b.Params) })
	for i := range 255 {
		text += fmt.Sprintf("[[stage.stage]]\nname = '%s%03d'\nprocess = '%s'\n", strings.Repeat("𝑥", 37), i, most.Process)
		for _, p := range most.Params {
			if p.Min == 0 && !p.Whole && !p.Switch && p.Choices == nil {
				text += fmt.Sprintf("%s = %g\n", p.Key, 1.2345678901234567e-30)
			}
		}
	}
	return testbed.Must(sim.ParseRecipe([]byte(text)))
}

func TestTheLargestRecipeIsReadBack(t *testing.T) {
	name := strings.Repeat("\x01", 2048)
	recipe := with(largest(), "source.file", name)
	for _, mask := range sim.MaskNames() {
		recipe = with(recipe, mask+"_mask.file", name)
	}
	rules := strings.Repeat("{of = 'slope', above = 1.234567890123456e-30, below = 1.234567890123456e-30, fade = 1.234567890123456e-30, radius = 1.234567890123456},", 15)
	masks := strings.Repeat("[[mask]]\nrules = ["+rules+`{of = 'image', file = "`+strings.Repeat(`\u0001`, 2048)+`"}]`+"\n", 256)
	layout := testbed.Must(sim.ParseRecipe([]byte(oneStage + strings.Repeat(longRoadTOML(50), 2000) + masks)))
	text := testbed.Must(recipe.WithLayoutOf(layout)).TOML()
	if again, err := sim.ParseRecipe(text); err != nil || !bytes.Equal(again.TOML(), text) {
		t.Errorf("%d bytes give another recipe, or %v", len(text), err)
	}
}

// Memory stands for time here, which a busy machine would blur.
func TestHostileTextTakesNoMoreThanItsSizeNeeds(t *testing.T) {
	const most = 256 << 20
	fill := func(text string) string { return strings.Repeat(text, (1<<20-1000)/len(text)) }
	var keys, deepKeys strings.Builder
	for i := range 15000 {
		fmt.Fprintf(&keys, "k%d=1\n", i)
	}
	for i := range 400 {
		fmt.Fprintf(&deepKeys, "k%d%s=1\n", i, strings.Repeat(".a", 60))
	}
	huge := make([]byte, 256<<20+1)
	idle := with(largest(), "cycle.enabled", "false")
	for name, job := range map[string]func() error{
		"arrays":         func() error { return parse("a = " + fill("[")) },
		"tables":         func() error { return parse("a = " + fill("{a=")) },
		"dots":           func() error { return parse(fill("a.") + "a = 1") },
		"a long header":  func() error { return parse("['" + strings.Repeat("a", 800000) + "']\n" + keys.String()) },
		"a deep header":  func() error { return parse("[a" + strings.Repeat(".a", 60) + "]\n" + deepKeys.String()) },
		"after a string": func() error { return parse(`a = ["""a"""", '''b'''', "\\", ` + fill("{a=")) },
		"empty edits":    func() error { return readLog(logOf(tiny, "", strings.Repeat("{},", 4<<20)+"{}")) },
		"empty dabs": func() error {
			return readLog(logOf(tiny, "", `{"stroke":{"dabs":[`+strings.Repeat("{},", 4<<20)+"{}]}}"))
		},
		"a log over 256 MiB": func() error { return readLog(huge) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := job()
		runtime.ReadMemStats(&after)
		if err == nil || after.TotalAlloc-before.TotalAlloc > most {
			t.Errorf("%s took %d MiB, and gave %.200v", name, (after.TotalAlloc-before.TotalAlloc)>>20, err)
		}
	}

	for spans, recipe := range map[int]*sim.Recipe{0: idle, 4096: largest()} {
		c := testbed.Must(sim.ParseLog(logOf(recipe, `"more_laps":[`+strings.Repeat("16777215,", 9)+"16777215],"), nil))
		if got := len(c.Timeline().Spans); got != spans || len(testbed.Must(sim.Foresee(recipe, nil)).Levels) != 10 {
			t.Errorf("the longest plan has %d spans, want %d", got, spans)
		}
	}
}

func TestAReplayOfCountlessEditsAtOnePointCanBeStopped(t *testing.T) {
	t.Parallel()
	edits := slices.Repeat([]string{`{"at":{"member":-1,"share":1},"key":"thermal.rate","value":"1"}`}, 50000)
	c := testbed.Must(sim.ParseLog(logOf(with(stages(thermals(256)...), "terrain.size", "16"), "", edits...), nil))
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	brief, stop := context.WithTimeout(forever, time.Millisecond)
	defer stop()
	if err := e.Restore(brief, c); !errors.Is(err, context.DeadlineExceeded) || e.Progress() != 0 {
		t.Errorf("it gave %v at %g", err, e.Progress())
	}
}
