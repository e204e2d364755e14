package document

import (
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/recipes"
)

// outlined gives the titles in order, with a > before a member of a group.
func outlined(s *State) string {
	var titles []string
	for _, stage := range recipes.Stages(s.Recipe) {
		titles = append(titles, strings.Repeat(">", min(len(stage.Group), 1))+recipes.Title(stage))
	}
	return strings.Join(titles, ", ")
}

func TestEachArrangementIsOneUndo(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.AddStage("thermal")
	states := []*State{d.idle()}
	if s := states[0]; s.Undo != "Add Thermal 2" || outlined(s) != "Cycle, >Rainfall, >Thermal, Thermal 2" {
		t.Fatalf("%q led to %s", s.Undo, outlined(s))
	}
	for _, step := range []struct {
		name        string
		how         recipes.Arrangement
		label, want string
	}{
		{"thermal2", recipes.MoveUp, "Move Thermal 2 Up", "Cycle, >Rainfall, >Thermal, >Thermal 2"},
		{"thermal2", recipes.MoveUp, "Move Thermal 2 Up", "Cycle, >Rainfall, >Thermal 2, >Thermal"},
		{"rainfall", recipes.MoveDown, "Move Rainfall Down", "Cycle, >Thermal 2, >Rainfall, >Thermal"},
		{"thermal2", recipes.MoveUp, "Move Thermal 2 Up", "Thermal 2, Cycle, >Rainfall, >Thermal"},
		{"thermal2", recipes.MoveDown, "Move Thermal 2 Down", "Cycle, >Thermal 2, >Rainfall, >Thermal"},
		{"thermal", recipes.MoveDown, "Move Thermal Down", "Cycle, >Thermal 2, >Rainfall, Thermal"},
		{"thermal2", recipes.LeaveGroup, "Take Thermal 2 out of Its Group", "Cycle, >Rainfall, Thermal 2, Thermal"},
		{"cycle", recipes.MoveDown, "Move Cycle Down", "Thermal 2, Cycle, >Rainfall, Thermal"},
		{"cycle", recipes.Ungroup, "Ungroup Cycle", "Thermal 2, Rainfall, Thermal"},
		{"rainfall", recipes.GroupWithNext, "Group Rainfall with Next", "Thermal 2, Cycle, >Rainfall, >Thermal"},
		{"cycle", recipes.Duplicate, "Duplicate Cycle", "Thermal 2, Cycle, >Rainfall, >Thermal, Cycle 2, >Rainfall 2, >Thermal 3"},
		{"cycle2", recipes.MoveUp, "Move Cycle 2 Up", "Thermal 2, Cycle 2, >Rainfall 2, >Thermal 3, Cycle, >Rainfall, >Thermal"},
		{"cycle2", recipes.GroupWithPrevious, "Group Cycle 2 with Previous", "Cycle 2, >Thermal 2, >Rainfall 2, >Thermal 3, Cycle, >Rainfall, >Thermal"},
		{"thermal3", recipes.Remove, "Remove Thermal 3", "Cycle 2, >Thermal 2, >Rainfall 2, Cycle, >Rainfall, >Thermal"},
		{"cycle2", recipes.GroupWithNext, "Group Cycle 2 with Next", "Cycle 2, >Thermal 2, >Rainfall 2, >Rainfall, >Thermal"},
	} {
		d.Arrange(step.name, step.how)
		s := d.idle()
		states = append(states, s)
		if s.Undo != step.label || outlined(s) != step.want {
			t.Fatalf("%q led to %s; want %q and %s", s.Undo, outlined(s), step.label, step.want)
		}
	}
	// What makes no sense leaves no undo behind.
	for _, how := range []recipes.Arrangement{recipes.MoveUp, recipes.MoveDown, recipes.Remove, recipes.GroupWithPrevious, recipes.GroupWithNext, recipes.LeaveGroup} {
		d.Arrange("cycle2", how)
	}
	d.Arrange("thermal", recipes.Ungroup)
	d.Arrange("thermal3", recipes.Duplicate)
	for i, want := range slices.Backward(states[:len(states)-1]) {
		d.Undo()
		if !same(d.idle(), want) {
			t.Fatalf("undo did not lead back to state %d", i)
		}
	}
}

func TestNewStagesAreRecomputedOnTheSameGround(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.Open(sampleFile(t, "in.png"))
	d.SetValue("rainfall.friction", "0.4")
	d.Run()
	eroded := d.idle()
	d.AddStage("thermal")
	added := d.idle()
	if !slices.Equal(heights(added), direct(added.Recipe, 1).Heightmap().Values) || added.Values["rainfall.friction"] != 0.4 {
		t.Errorf("it is at %g, and is not the run of the new recipe", added.Progress)
	}
	d.Undo()
	if !same(d.idle(), eroded) {
		t.Error("undo does not bring the first result back")
	}
}
