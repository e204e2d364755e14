package recipes

import (
	"cmp"
	"fmt"

	"github.com/gully/gully/sim"
)

// Arrangement is a change to the order or the grouping of the stages, made to one stage or group.
type Arrangement int

// A stage that moves steps into a group that is in its way, through it, and out on the far side.
// A group moves past its neighbour, and so does a stage past a group of another region.
const (
	MoveUp Arrangement = iota
	MoveDown
	Duplicate
	Remove
	GroupWithPrevious
	GroupWithNext
	LeaveGroup
	Ungroup
)

var labels = [...]string{
	MoveUp: "Move %s Up", MoveDown: "Move %s Down", Duplicate: "Duplicate %s", Remove: "Remove %s",
	GroupWithPrevious: "Group %s with Previous", GroupWithNext: "Group %s with Next",
	LeaveGroup: "Take %s out of Its Group", Ungroup: "Ungroup %s",
}

// Label says what the arrangement does to that stage or group, for Undo.
func (how Arrangement) Label(recipe *sim.Recipe, name string) string {
	return fmt.Sprintf(labels[how], Title(Stages(recipe).named(name)))
}

// Possible reports whether the arrangement means anything for that stage or group.
func (how Arrangement) Possible(recipe *sim.Recipe, name string) bool {
	stages := Stages(recipe)
	stage := stages.named(name)
	if stage.Name == "" {
		return false
	}
	grouped := stage.Group != ""
	hasPrevious := stages.beside(stage, -1).Name != ""
	hasNext := stages.beside(stage, 1).Name != ""
	switch how {
	case MoveUp:
		return grouped || hasPrevious
	case MoveDown:
		return grouped || hasNext
	case Remove:
		_, err := recipe.RemoveStage(name)
		return err == nil
	case GroupWithPrevious:
		return !grouped && hasPrevious && sameRegion(recipe, stage, stages.beside(stage, -1))
	case GroupWithNext:
		return !grouped && hasNext && sameRegion(recipe, stage, stages.beside(stage, 1))
	case LeaveGroup:
		return grouped
	case Ungroup:
		return isGroup(stage)
	}
	return true
}

// Apply makes an arrangement that is Possible.
func (how Arrangement) Apply(recipe *sim.Recipe, name string) (_ *sim.Recipe, err error) {
	stages := Stages(recipe)
	stage := stages.named(name)
	previous, next := stages.beside(stage, -1), stages.beside(stage, 1)
	canEnter := func(other sim.Section) bool {
		return isGroup(other) && !isGroup(stage) && sameRegion(recipe, stage, other)
	}
	switch {
	case how == Duplicate:
		recipe, _, err = recipe.CopyStage(name)
		return recipe, err
	case how == Remove:
		return recipe.RemoveStage(name)
	case how == GroupWithPrevious, how == MoveUp && canEnter(previous):
		return join(recipe, stages, previous, stage)
	case how == GroupWithNext, how == MoveDown && canEnter(next):
		return join(recipe, stages, stage, next)
	case how == Ungroup:
		return ungroup(recipe, stages.In(name), name)

	case how == MoveUp && previous.Name == "":
		return recipe.MoveStage(name, "", stage.Group)
	case how == MoveUp:
		return recipe.MoveStage(name, stage.Group, previous.Name)

	case how == LeaveGroup || next.Name == "":
		return recipe.MoveStage(name, "", stages.beside(stages.named(stage.Group), 1).Name)
	}
	return recipe.MoveStage(name, stage.Group, stages.beside(next, 1).Name)
}

func sameRegion(recipe *sim.Recipe, a, b sim.Section) bool {
	return regionOf(recipe, a) == regionOf(recipe, b)
}

// ungroup switches the members off if their group was, and gives its mask to those that have none.
func ungroup(recipe *sim.Recipe, members Outline, group string) (_ *sim.Recipe, err error) {
	for _, member := range members {
		mask := cmp.Or(recipe.Get(member.Name+".mask"), recipe.Get(group+".mask"))
		recipe, err = With(recipe, member.Name+".enabled", fmt.Sprint(IsOn(recipe, member)), member.Name+".mask", mask)
		if err != nil {
			return nil, err
		}
	}
	return moveAll(recipe, members, "", group)
}

// join makes one group of two neighbours. If both are groups, the first keeps its settings.
func join(recipe *sim.Recipe, stages Outline, first, second sim.Section) (*sim.Recipe, error) {
	switch {
	case isGroup(first) && isGroup(second):
		return moveAll(recipe, stages.In(second.Name), first.Name, "")
	case isGroup(first):
		return recipe.MoveStage(second.Name, first.Name, "")
	case isGroup(second):
		return recipe.MoveStage(first.Name, second.Name, stages.In(second.Name).at(0).Name)
	}
	recipe, group, err := recipe.GroupStage(first.Name)
	if err != nil {
		return nil, err
	}
	return recipe.MoveStage(second.Name, group, "")
}

func moveAll(recipe *sim.Recipe, stages Outline, group, before string) (_ *sim.Recipe, err error) {
	for i := 0; i < len(stages) && err == nil; i++ {
		recipe, err = recipe.MoveStage(stages[i].Name, group, before)
	}
	return recipe, err
}
