package sim_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestRecipesSurviveSaving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		recipe := with(cycle, "source.file", rapid.String().Draw(t, "file"))
		keys := []string{"source.file"}
		for _, section := range recipe.Sections() {
			for _, p := range section.Params {
				value := rapid.Float64Range(p.Min, max(p.Max, float64(len(p.Choices)-1))).Draw(t, p.Key)
				text := fmt.Sprint(value)
				switch {
				case p.Switch:
					text = fmt.Sprint(value > 0.5)
				case p.Choices != nil:
					text = p.Choices[int(value)]
				case p.Whole:
					text = fmt.Sprint(math.Floor(value))
				}
				keys = append(keys, section.Name+"."+p.Key)
				recipe = with(recipe, keys[len(keys)-1], text)
			}
		}
		again := testbed.Must(sim.ParseRecipe(recipe.TOML()))
		for _, key := range keys {
			if again.Get(key) != recipe.Get(key) {
				t.Fatalf("%s was %q and is %q", key, recipe.Get(key), again.Get(key))
			}
		}
	})
}

func TestRecipesAsPeopleSaveThem(t *testing.T) {
	const plain = "[terrain]\nedges = 'wrap'\n[[stage]]\nprocess = 'rainfall'\ndrops = 2000000\nfriction = 0.25\n"
	want := testbed.Must(sim.ParseRecipe([]byte(plain))).TOML()
	for name, text := range map[string]string{
		"CRLF and a mark": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":          testbed.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)),
		"version 1":       "version = 1\n" + plain,
		"version 2":       "version = 2\n" + plain,
		"capitals":        strings.ToUpper(plain),
		"number styles":   strings.NewReplacer("2000000", "'2,000,000'", "0.25", "'0,25'").Replace(plain),
		"exponents":       strings.NewReplacer("2000000", "2e6", "0.25", "25e-2").Replace(plain),
	} {
		if recipe, err := sim.ParseRecipe([]byte(text)); err != nil || !bytes.Equal(recipe.TOML(), want) {
			t.Errorf("%s gives another recipe, or %v", name, err)
		}
	}
}

func TestBadRecipesNameTheCause(t *testing.T) {
	const stage = "[[stage]]\nprocess = 'thermal'\n"
	for text, words := range map[string]string{
		"":                                  "no stages",
		"version = 3\n" + stage:             "update Gully",
		"version = 0\n" + stage:             "write version = 2",
		"version = 1.5\n" + stage:           "write version = 2",
		"[[stage]]\nstage = []":             "group has no stages",
		"size = 3\n" + stage:                `unknown key "size"`,
		"[stage]\nprocess = 'thermal'":      "double brackets",
		"[[stage]]\nprocess = 'wind'":       "use one of rainfall, droplets, thermal",
		"[[stage]]\nangle = 3":              "no process",
		stage + "angel = 30":                `no key "angel"`,
		stage + "angle = 95":                "thermal.angle: 95 is out of range; use 1 to 89",
		stage + "angle = nan":               "not a number",
		stage + "angle = '1,500'":           "could mean",
		stage + "angle = [1]":               "not a single value",
		stage + "iterations = 1.5":          "not a whole number",
		stage + "angle = ":                  "line 3",
		stage + "name = 'noise'":            "taken",
		"terrain.edges = 'round'\n" + stage: "open, fixed, closed, wrap",
		"terrain = {cell = 1, extent = 9}":  "remove one",
	} {
		if _, err := sim.ParseRecipe([]byte(text)); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q gives %v, want %q", text, err, words)
		}
	}
}

func TestStagesOfOneProcessAreNumbered(t *testing.T) {
	recipe := stages("thermal angle=20", "rainfall", "thermal angle = 50")
	if a, b := recipe.Get("thermal.angle"), recipe.Get("thermal2.angle"); a != "20" || b != "50" {
		t.Errorf("the angles are %q and %q", a, b)
	}
}

func TestTheManualsRecipesRun(t *testing.T) {
	for name, least := range map[string]float64{"belt": 100, "mesas": 50, "storms": 100} {
		recipe := testbed.Must(sim.ParseRecipe(testbed.Must(os.ReadFile("../docs/recipes/" + name + ".toml"))))
		within(t, name+": the change in metres", testbed.RMS(erode(on("cpu"), with(recipe, "terrain.size", "48"), nil).change(0)), least, 3000)
	}
}
