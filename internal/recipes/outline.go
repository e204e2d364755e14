package recipes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gully/gully/sim"
)

// Outline is stages and groups in their order, with each group before its members.
type Outline []sim.Section

func Stages(recipe *sim.Recipe) Outline {
	return slices.DeleteFunc(recipe.Sections(), func(s sim.Section) bool { return !s.Stage })
}

// In returns the members of a group, or for "" what is in none.
func (o Outline) In(group string) Outline {
	return slices.DeleteFunc(slices.Clone(o), func(s sim.Section) bool { return s.Group != group })
}

func (o Outline) index(name string) int {
	return slices.IndexFunc(o, func(s sim.Section) bool { return s.Name == name })
}

// at returns a section with no name if there is none at that index.
func (o Outline) at(i int) sim.Section {
	if i < 0 || i >= len(o) {
		return sim.Section{}
	}
	return o[i]
}

func (o Outline) named(name string) sim.Section { return o.at(o.index(name)) }

// beside returns the neighbour on the same level: the previous for -1, and the next for 1.
func (o Outline) beside(stage sim.Section, step int) sim.Section {
	level := o.In(stage.Group)
	return level.at(level.index(stage.Name) + step)
}

func isGroup(s sim.Section) bool { return s.Stage && s.Process == "" }

// IsOn reports whether a stage runs: it must be switched on, and so must its group.
func IsOn(recipe *sim.Recipe, stage sim.Section) bool {
	return recipe.Get(stage.Name+".enabled") == "true" && recipe.Get(stage.Group+".enabled") != "false"
}

// Title tells a section from all others: "Thermal", "Thermal 2", or "Thermal (banks)" if a recipe has named it.
func Title(s sim.Section) string {
	number, isUsual := strings.CutPrefix(s.Name, cmp.Or(s.Process, strings.ToLower(s.Label)))
	if isUsual && strings.Trim(number, "0123456789") == "" {
		return strings.TrimSpace(s.Label + " " + number)
	}
	return s.Label + " (" + s.Name + ")"
}
