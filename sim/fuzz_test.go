package sim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// fuzzSide is the most cells along a side that a fuzzed run gets.
const fuzzSide = 64

// isStop reports the ways in which a fuzzed run may end early.
func isStop(err error) bool {
	return err == nil || errors.Is(err, cancelledAfter(0).Err()) || strings.Contains(err.Error(), "switched off")
}

func checkSnapshot(t *testing.T, e *sim.Engine) {
	s := testbed.Must(e.Snapshot(sim.Layers()...))
	for _, name := range sim.Layers() {
		if slices.ContainsFunc(slices.Concat(s.Layer(name), s.Heightmap().Values), func(v float32) bool { return v-v != 0 }) {
			t.Fatalf("the heights or %s are not finite", name)
		}
	}
	if _, err := json.Marshal([]any{e.Report(), e.Progress(), e.Effort(), e.Values()}); err != nil {
		t.Fatalf("the report, the progress or a value is not finite: %v", err)
	}
}

func FuzzRecipe(f *testing.F) {
	for _, name := range testbed.Must(filepath.Glob("testdata/*.toml")) {
		f.Add(testbed.Must(os.ReadFile(name)))
	}
	f.Add(twoLevels.TOML())
	f.Add([]byte("stage = [{stage = []}]"))
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer e.Close()
	f.Fuzz(func(t *testing.T, text []byte) {
		recipe, err := sim.ParseRecipe(text)
		if err != nil {
			return
		}
		if again, err := sim.ParseRecipe(recipe.TOML()); err != nil || !bytes.Equal(again.TOML(), recipe.TOML()) {
			t.Fatalf("saved, it gives another recipe, or %v", err)
		}
		recipe.Sections()
		recipe.Controls()
		source, masks := filesOf(recipe)
		forecast, err := sim.Foresee(recipe, source, masks...)
		if err != nil {
			return
		}
		if forecast.Bytes(0) <= 0 {
			t.Fatalf("the forecast is %+v", forecast)
		}
		if max(forecast.Width, forecast.Height) > fuzzSide {
			recipe = with(recipe, "terrain.size", "48")
		}
		if e.Start(recipe, source, masks...) != nil {
			return
		}
		e.Notes()
		if err := e.Advance(cancelledAfter(200), 1); !isStop(err) {
			t.Fatal(err)
		}
		checkSnapshot(t, e)
		testbed.Must(sim.ParseLog(e.Moment().Log(), source, masks...)).Timeline()
	})
}

func FuzzLog(f *testing.F) {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer e.Close()
	// A short recipe leaves most of a seed to the edits.
	const recipe = `terrain={size=48,sea=300}\nscales={enabled=true,feature_count=2}\nstage=[{repeat=2,stage=[{process='rivers',step_years=1e9},{process='thermal',iterations=2}]},{process='droplets',drops=9,lifetime=4}]`
	for _, tool := range sim.Tools() {
		f.Add([]byte(`{"version":1,"recipe":"` + recipe + `","more_laps":[1,0],"playhead":{"level":1,"lap":1,"stage":1,"share":0.5},` +
			`"end":{"level":2,"lap":1,"lap_end":true,"share":1},"edits":[{"at":{"member":-1,"share":1},"key":"cycle.repeat","value":"1"},` +
			`{"at":{"level":0,"lap":0,"repeat":0,"member":1,"share":0.5},"stroke":{"tool":"` + tool + `","erase":false,"radius":0.2,"strength":1,"falloff":0.5,"rugged":1,` +
			`"dabs":[{"east":0.5,"south":0.5,"height":900}]}},{"at":{"level":1,"stage":1,"share":0.1},"key":"droplets.enabled","value":"false"}]}`))
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		c, err := sim.ParseLog(log, nil)
		if err != nil {
			return
		}
		if again, err := sim.ParseLog(c.Log(), nil); err != nil || !bytes.Equal(again.Log(), c.Log()) {
			t.Fatalf("saved, it gives another log, or %v", err)
		}
		line := c.Timeline()
		if !(line.End >= 0) || slices.ContainsFunc(line.Edits, func(change sim.Edit) bool { return !(change.At >= 0 && change.At <= line.End) }) {
			t.Fatalf("the timeline is %+v", line)
		}
		others := []*sim.Checkpoint{c.At(line.End / 2), c.Restarted(), c.Unpainted(""), testbed.Must(c.Revised(tiny, nil))}
		if resized, err := c.Resized(200); err == nil {
			others = append(others, resized)
		}
		for _, other := range others {
			check(readLog(other.Log()))
		}
		if forecast := testbed.Must(sim.Foresee(c.Recipe(), nil)); max(forecast.Width, forecast.Height) > fuzzSide {
			return
		}
		check(e.Start(tiny, nil)) // so that no input depends on the one before
		if err := e.Restore(cancelledAfter(400), c); !isStop(err) {
			t.Fatal(err)
		}
		checkSnapshot(t, e)
	})
}
