package document

import (
	"fmt"

	"github.com/gully/gully/sim"
)

// Arrangement is a change to the order or the grouping of the stages, made to one stage or group.
type Arrangement int

// A stage that moves steps into a group that is in its way, through it, and out on the far side.
// A group moves past its neighbour.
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

var undoLabels = [...]string{
	MoveUp: "Move %s Up", MoveDown: "Move %s Down", Duplicate: "Duplicate %s", Remove: "Remove %s",
	GroupWithPrevious: "Group %s with Previous", GroupWithNext: "Group %s with Next",
	LeaveGroup: "Take %s out of Its Group", Ungroup: "Ungroup %s",
}

// AddStage puts a new stage after the others. Like Arrange, it recomputes the take, and can be undone.
func (d *Document) AddStage(process string) {
	d.do(func(s *session) {
		if recipe, name, err := s.recipe.AddStage(process); !s.failed(err) {
			s.replace("Add "+Title(Stages(recipe).named(name)), recipe)
		}
	})
}

// Arrange changes the stages, if the arrangement is possible by the time that its turn comes.
func (d *Document) Arrange(name string, how Arrangement) {
	d.do(func(s *session) {
		old := s.recipe
		if !how.Possible(old, name) {
			return // quick clicks can outrun the button that they disable
		}
		stages := Stages(old)
		stage := stages.named(name)
		if recipe, err := how.apply(old, stages, stage); !s.failed(err) {
			s.replace(fmt.Sprintf(undoLabels[how], Title(stage)), recipe)
		}
	})
}

// Possible reports whether the arrangement means anything for that stage or group.
func (how Arrangement) Possible(recipe *sim.Recipe, name string) bool {
	stages := Stages(recipe)
	stage := stages.named(name)
	if stage.Name == "" {
		return false
	}
	grouped, hasPrevious, hasNext := stage.Group != "", stages.beside(stage, -1).Name != "", stages.beside(stage, 1).Name != ""
	switch how {
	case MoveUp:
		return grouped || hasPrevious
	case MoveDown:
		return grouped || hasNext
	case Remove:
		_, err := recipe.RemoveStage(name)
		return err == nil
	case GroupWithPrevious:
		return !grouped && hasPrevious
	case GroupWithNext:
		return !grouped && hasNext
	case LeaveGroup:
		return grouped
	case Ungroup:
		return isGroup(stage)
	}
	return true
}

func (how Arrangement) apply(recipe *sim.Recipe, stages Outline, stage sim.Section) (_ *sim.Recipe, err error) {
	previous, next := stages.beside(stage, -1), stages.beside(stage, 1)
	switch {
	case how == Duplicate:
		recipe, _, err = recipe.CopyStage(stage.Name)
		return recipe, err
	case how == Remove:
		return recipe.RemoveStage(stage.Name)
	case how == GroupWithPrevious:
		return join(recipe, stages, previous, stage)
	case how == GroupWithNext:
		return join(recipe, stages, stage, next)
	case how == Ungroup:
		return ungroup(recipe, stages.In(stage.Name), stage.Name)

	case how == MoveUp && previous.Name == "":
		return recipe.MoveStage(stage.Name, "", stage.Group)
	case how == MoveUp && isGroup(previous) && !isGroup(stage):
		return join(recipe, stages, previous, stage)
	case how == MoveUp:
		return recipe.MoveStage(stage.Name, stage.Group, previous.Name)

	case how == LeaveGroup || next.Name == "":
		return recipe.MoveStage(stage.Name, "", stages.beside(stages.named(stage.Group), 1).Name)
	case isGroup(next) && !isGroup(stage):
		return join(recipe, stages, stage, next)
	}
	return recipe.MoveStage(stage.Name, stage.Group, stages.beside(next, 1).Name)
}

// ungroup leaves the stages of a group that is switched off, off.
func ungroup(recipe *sim.Recipe, members Outline, group string) (_ *sim.Recipe, err error) {
	for _, member := range members {
		if recipe, err = recipe.With(member.Name+".enabled", fmt.Sprint(IsOn(recipe, member))); err != nil {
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
