package sim_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const laidOut = oneStage + `mask = "steep"

[[object]]
name = "Massif"
kind = "peak"
points = [[1000, 900]]
height = 1400

[[object]]
name = "east"
kind = "region"
points = [[2000, 0], [4000, 0], [4000, 4000], [2000, 4000], [2000, 0]]
preset = "canyon"
strata.ledges = 3

[[mask]]
name = "steep"
rules = [{ of = "slope", above = 35, fade = 4 }, { of = "massif", invert = true }]
`

func recipeFrom(text string) *sim.Recipe { return testbed.Must(sim.ParseRecipe([]byte(text))) }

func TestKeysReachObjectsMasksAndTheirRules(t *testing.T) {
	r := with(recipeFrom(laidOut), "MASSIF.points", "[1500, 900.5]", "steep.1.above", "40", "thermal.mask", "East")
	for key, want := range map[string]string{
		"massif.points": "[[1500, 900.5]]", "massif.height": "1400", "steep.1.above": "40", "steep.2.of": "massif",
		"thermal.mask": "east", "east.points": "[[2000, 0], [4000, 0], [4000, 4000], [2000, 4000]]",
		"east.strata.ledges": "3", "east.strata.contrast": testbed.Must(sim.Preset("canyon")).Get("strata.contrast"),
		"east-gorge.region": "east",
	} {
		if got := r.Get(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func TestARegionKeepsItsOwnCopyOfAPreset(t *testing.T) {
	r := recipeFrom(string(with(recipeFrom(laidOut), "east-gorge.repeat", "7").TOML()))
	if got := r.Get("east-gorge.repeat"); got != "7" {
		t.Errorf("its group repeats %s times once it is read back, want 7", got)
	}
	r = with(r, "east.preset", "none")
	if r.Get("east-gorge.repeat") != "" || r.Get("east.strata.contrast") != "auto" {
		t.Errorf("without its preset it still has some of it:\n%s", r.TOML())
	}
}

func TestAStageGivesItsNameUpToAnObject(t *testing.T) {
	canyon := testbed.Must(sim.Preset("canyon"))
	r, _, err := canyon.AddObject("river", "river", []sim.Point{{}, {East: 900}})
	check(err)
	if r.Get("river.width") == "" || r.Get("river2.years") != canyon.Get("river.years") || len(r.Controls()) != len(canyon.Controls()) {
		t.Errorf("the recipe is\n%s", r.TOML())
	}
}

func TestLandformsOfOneKindGetSeedsOfTheirOwn(t *testing.T) {
	r, _, err := recipeFrom(laidOut+"[[object]]\nkind = 'peak'\npoints = [0, 0]").AddObject("peak", "third", []sim.Point{{}})
	check(err)
	if got := r.Get("massif.seed") + r.Get("peak.seed") + r.Get("third.seed"); got != "012" {
		t.Errorf("their seeds are %s", got)
	}
}

func TestFaultsInALayoutAreNamed(t *testing.T) {
	r := recipeFrom(laidOut + "[[mask]]\nname = 'a'\nrules = [{of = 'steep'}, {of = 'flow', above = 9}]")
	setting := func(key, value string) error { _, err := r.With(key, value); return err }
	_, removing := r.Remove("massif")
	_, renaming := r.Rename("massif", "flow")
	for words, err := range map[string]error{
		"circle, steep → a → steep":        setting("steep.2.of", "a"),
		"circle, a → a":                    setting("a.1.of", "a"),
		"east: its outline crosses itself": setting("east.points", "[[0, 0], [9, 9], [9, 0], [0, 9]]"),
		"a peak has one point":             setting("massif.points", "[[0, 0], [9, 9]]"),
		"point 1 is not two or three":      setting("massif.points", "[['a', 1]]"),
		"no list of points":                setting("massif.points", "[[1, 2]]\nx = 1"),
		`thermal has the mask "stepe"`:     setting("thermal.mask", "stepe"),
		`has a rule of "slop"`:             setting("steep.1.of", "slop"),
		"needs the layer flow":             setting("strata.mask", "a"),
		`no preset "mesa"`:                 setting("east.preset", "mesa"),
		"massif is used by steep":          removing,
		"Gully's own":                      renaming,
		"circle, b → b":                    parse("mask = [{name = 'b', rules = [{of = 'b'}]}]"),
		`no kind of object "hill"`:         parse(oneStage + "[[object]]\nkind = 'hill'"),
		`"massif" is taken`:                parse(laidOut + "[[mask]]\nname = 'massif'"),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestAnyLayoutIsReadBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := recipeFrom(laidOut)
		for range 12 {
			names := append(r.NamedMasks(), "none")
			for _, o := range r.Objects() {
				names = append(names, o.Name)
			}
			name, other := rapid.SampledFrom(names).Draw(t, "name"), rapid.SampledFrom(names).Draw(t, "other")
			before := r.TOML()
			var next *sim.Recipe
			var err error
			switch rapid.IntRange(0, 8).Draw(t, "change") {
			case 0:
				kind := rapid.SampledFrom(sim.ObjectKinds()).Draw(t, "kind")
				at := rapid.Float64Range(-1e4, 1e4).Draw(t, "at")
				points := []sim.Point{{East: at}, {South: 50}, {East: 70, South: at}}
				next, _, err = r.AddObject(kind.Kind, "", points[:map[string]int{"point": 1, "line": 2, "outline": 3}[kind.Shape]])
			case 1:
				next, _, err = r.Duplicate(name)
			case 2:
				next, err = r.Remove(name)
			case 3:
				next, err = r.Rename(name, rapid.SampledFrom([]string{"thermal", "ß", "7", other}).Draw(t, "new name"))
			case 4:
				next, err = r.MoveObject(name, other)
			case 5:
				next, err = r.AddRule(name, fmt.Sprintf("{of = %q}", rapid.SampledFrom(append(sim.Measures(), other)).Draw(t, "of")))
			case 6:
				next, err = r.RemoveRule(name, 1)
			case 7:
				next, err = r.With(name+".preset", rapid.SampledFrom(append(sim.Presets(), "")).Draw(t, "preset"))
			default:
				next, err = testbed.Must(sim.Preset(rapid.SampledFrom(sim.Presets()).Draw(t, "preset"))).WithLayoutOf(r)
				if err != nil || !slices.Equal(next.NamedMasks(), r.NamedMasks()) || len(next.Objects()) != len(r.Objects()) {
					t.Fatalf("another preset loses some of the layout: %v", err)
				}
			}
			if !bytes.Equal(r.TOML(), before) {
				t.Fatal("a recipe has changed in place")
			}
			if err != nil {
				continue
			}
			r = next
			if again, err := sim.ParseRecipe(r.TOML()); err != nil || !bytes.Equal(again.TOML(), r.TOML()) {
				t.Fatalf("%v, or another recipe, from\n%s", err, r.TOML())
			}
		}
	})
}
