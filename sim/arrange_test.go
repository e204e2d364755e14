package sim_test

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// arrangeable is "thermal cycle cycle/a cycle/b c".
var arrangeable = testbed.Must(sim.ParseRecipe([]byte(`stage = [
	{process = "thermal"},
	{repeat = 3, stage = [{name = "a", process = "rainfall", scale = 7}, {name = "b", process = "thermal"}]},
	{name = "c", process = "thermal", angle = 20},
]`)))

func stageSections(r *sim.Recipe) []sim.Section {
	return slices.DeleteFunc(r.Sections(), func(s sim.Section) bool { return !s.Stage })
}

func outline(r *sim.Recipe) string {
	var names []string
	for _, s := range stageSections(r) {
		names = append(names, strings.TrimPrefix(s.Group+"/"+s.Name, "/"))
	}
	return strings.Join(names, " ")
}

func TestStagesGoWhereTheyAreSent(t *testing.T) {
	r := arrangeable
	said := func(r *sim.Recipe, err error) string {
		if err != nil {
			return "error: " + err.Error()
		}
		return outline(r)
	}
	named := func(r *sim.Recipe, name string, err error) string { return said(r, err) + " +" + name }
	withoutA, full := testbed.Must(r.RemoveStage("a")), stages(slices.Repeat([]string{"thermal"}, 256)...)
	for _, c := range [][2]string{
		{named(r.AddStage("Thermal")), "thermal cycle cycle/a cycle/b c thermal2 +thermal2"},
		{named(r.CopyStage("a")), "thermal cycle cycle/a cycle/rainfall cycle/b c +rainfall"},
		{named(r.CopyStage("cycle")), "thermal cycle cycle/a cycle/b cycle2 cycle2/rainfall cycle2/thermal2 c +cycle2"},
		{named(r.GroupStage("c")), "thermal cycle cycle/a cycle/b cycle2 cycle2/c +cycle2"},
		{said(r.MoveStage("c", "cycle", "b")), "thermal cycle cycle/a cycle/c cycle/b"},
		{said(r.MoveStage("thermal", "cycle", "")), "cycle cycle/a cycle/b cycle/thermal c"},
		{said(r.MoveStage("a", "", "c")), "thermal cycle cycle/b a c"},
		{said(r.MoveStage("a", "cycle", "a")), outline(r)},
		{said(r.MoveStage("cycle", "", "")), "thermal c cycle cycle/a cycle/b"},
		{said(withoutA.MoveStage("b", "", "cycle")), "thermal b c"},
		{said(withoutA.RemoveStage("b")), "thermal c"},
		{said(r.RemoveStage("cycle")), "thermal c"},

		{named(r.AddStage("magma")), "error: there is no process"},
		{named(full.AddStage("thermal")), "error: the recipe has more than 256"},
		{named(r.CopyStage("noise")), "error: the recipe has no stage"},
		{named(r.GroupStage("a")), "error: a group cannot be inside"},
		{said(r.MoveStage("cycle", "cycle", "")), "error: a group cannot be inside"},
		{said(r.MoveStage("a", "c", "")), "error: c is not a group"},
		{said(r.MoveStage("c", "", "b")), "error: the group of b is not"},
		{said(r.MoveStage("a", "cycle", "c")), "error: the group of c is not"},
		{said(stages("thermal").RemoveStage("thermal")), "error: without thermal the recipe would have no stages"},
	} {
		if got, want := c[0], c[1]; got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// settings lists each stage's process and values by its name.
func settings(r *sim.Recipe) map[string]string {
	all := map[string]string{}
	for _, s := range stageSections(r) {
		all[s.Name] = s.Process
		for _, p := range s.Params {
			all[s.Name] += " " + r.Get(s.Name+"."+p.Key)
		}
	}
	return all
}

func TestAnyArrangementIsARecipeThatSurvivesSaving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := arrangeable
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, 5), 1, 25).Draw(t, "actions") {
			text, before := r.TOML(), settings(r)
			stage := rapid.SampledFrom(slices.Sorted(maps.Keys(before)))
			place, name := rapid.OneOf(rapid.Just(""), stage), stage.Draw(t, "stage")
			var (
				next  *sim.Recipe
				added string
				err   error
			)
			switch action {
			case 0:
				next, added, err = r.AddStage(rapid.SampledFrom(sim.Processes()).Draw(t, "process").Process)
			case 1:
				if next, added, err = r.CopyStage(name); err == nil && settings(next)[added] != before[name] {
					t.Fatalf("the copy of %s has other values", name)
				}
			case 2:
				next, added, err = r.GroupStage(name)
			case 3:
				next, err = r.RemoveStage(name)
			default:
				next, err = r.MoveStage(name, place.Draw(t, "group"), place.Draw(t, "before"))
			}
			if !bytes.Equal(r.TOML(), text) {
				t.Fatal("the old recipe has changed")
			}
			if err != nil {
				continue
			}

			after := settings(next)
			if _, taken := before[added]; taken || len(after) != len(stageSections(next)) {
				t.Fatalf("a name is used twice in %s", outline(next))
			}
			for _, s := range stageSections(r) {
				now, kept := after[s.Name]
				removed := action == 3 && (s.Name == name || s.Group == name)
				if kept && (removed || now != before[s.Name]) || !kept && !removed && s.Process != "" {
					t.Fatalf("%s was %q and is %q", s.Name, before[s.Name], now)
				}
			}
			// The parser refuses nested groups, empty ones as they are written, and a recipe without stages.
			again, err := sim.ParseRecipe(next.TOML())
			if err != nil || !reflect.DeepEqual(again.Sections(), next.Sections()) || !maps.Equal(settings(again), after) {
				t.Fatalf("%s does not survive saving: %v", outline(next), err)
			}
			r = next
		}
	})
}
