package recipe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/process/registry"
)

// AddStage appends a stage, and gives its name.
func (r *Recipe) AddStage(process string) (_ *Recipe, name string, err error) {
	if r.IsNone() {
		return nil, "", ErrNone
	}
	p, err := registry.Find(process)
	if err != nil {
		return nil, "", err
	}
	return r.inserted(len(r.sections), NewStage(p))
}

// CopyStage puts a copy after a stage or group, and gives its name.
func (r *Recipe) CopyStage(name string) (_ *Recipe, copyName string, err error) {
	from, to, err := r.stageSpan(name)
	if err != nil {
		return nil, "", err
	}
	return r.inserted(to, r.sections[from:to]...)
}

// GroupStage puts a new group around a stage, and gives its name.
func (r *Recipe) GroupStage(name string) (_ *Recipe, group string, err error) {
	at, _, err := r.stageSpan(name)
	if err != nil {
		return nil, "", err
	}
	if stage := r.sections[at]; stage.Grouped || stage.IsGroup {
		return nil, "", errNestedGroup
	}
	changed := r.draft()
	changed.sections[at] = r.sections[at].withText(RegionKey, "")
	changed.sections[at].Grouped = true
	return changed.inserted(at, newGroup().withText(RegionKey, r.regionAt(at)))
}

// MoveStage moves a stage or group into group, ahead of before. Either may be "".
func (r *Recipe) MoveStage(name, group, before string) (*Recipe, error) {
	from, to, err := r.stageSpan(name)
	if err != nil {
		return nil, err
	}
	at, err := r.placeIn(group, before)
	if err != nil {
		return nil, err
	}
	moved := slices.Clone(r.sections[from:to])
	moved[0] = moved[0].withText(RegionKey, r.regionAt(from))
	if moved[0].Grouped = group != ""; moved[0].Grouped { // a member belongs where its group does
		moved[0] = moved[0].withText(RegionKey, "")
	}
	if moved[0].Grouped && moved[0].IsGroup {
		return nil, errNestedGroup
	}
	if at > from {
		at -= len(moved)
	}
	changed := r.draft()
	changed.sections = slices.Insert(slices.Delete(changed.sections, from, to), at, moved...)
	changed.dropEmptyGroups()
	return changed.checkStages()
}

// RemoveStage removes a stage, or a group with its members.
func (r *Recipe) RemoveStage(name string) (*Recipe, error) {
	from, to, err := r.stageSpan(name)
	if err != nil {
		return nil, err
	}
	changed := r.draft()
	changed.sections = slices.Delete(changed.sections, from, to)
	changed.dropEmptyGroups()
	if len(changed.sections) == firstStage {
		return nil, fmt.Errorf("without %s the recipe would have no stages; add another first", Fold(name))
	}
	return changed.checkLayout()
}

var errNestedGroup = errors.New("a group cannot be inside another group; move its stages one by one")

// draft returns a copy whose lists of sections may be changed.
func (r *Recipe) draft() *Recipe {
	changed := *r
	changed.sections = slices.Clone(r.sections)
	changed.layout = slices.Clone(r.layout)
	return &changed
}

// stageSpan returns the sections that a stage, or a group with its members, takes up.
func (r *Recipe) stageSpan(name string) (from, to int, err error) {
	if from = r.find(name); from < firstStage {
		return 0, 0, fmt.Errorf("the recipe has no stage %q; use a name from its Sections", name)
	}
	to = from + 1
	for r.sections[from].IsGroup && to < len(r.sections) && r.sections[to].Grouped {
		to++
	}
	return from, to, nil
}

// placeIn returns the index that MoveStage's group and before stand for.
func (r *Recipe) placeIn(group, before string) (at int, err error) {
	first, end := firstStage, len(r.sections)
	if group != "" {
		if first, end, err = r.stageSpan(group); err != nil {
			return 0, err
		}
		if !r.sections[first].IsGroup {
			return 0, fmt.Errorf("%s is not a group; make one with GroupStage", group)
		}
	}
	if before == "" {
		return end, nil
	}
	if at, _, err = r.stageSpan(before); err != nil {
		return 0, err
	}
	if at < first || at >= end || r.sections[at].Grouped != (group != "") {
		return 0, fmt.Errorf("the group of %s is not %q; name its own, or \"\" if it has none", before, group)
	}
	return at, nil
}

// inserted returns the recipe with more stages, named after what they are, and the name of the first.
func (r *Recipe) inserted(at int, stages ...Section) (*Recipe, string, error) {
	named := r.draft()
	for _, stage := range stages {
		stage.Name = "cycle"
		if stage.Process != nil {
			stage.Name = stage.Process.Name
		}
		named.addStage(stage)
	}
	stages = named.sections[len(r.sections):]
	named.sections = slices.Concat(r.sections[:at], stages, r.sections[at:])
	if _, err := named.checkStages(); err != nil {
		return nil, "", err
	}
	return named, stages[0].Name, nil
}

// dropEmptyGroups changes a draft. Main controls go with their stages.
func (r *Recipe) dropEmptyGroups() {
	for i := len(r.sections) - 1; i >= firstStage; i-- {
		if r.sections[i].IsGroup && (i+1 == len(r.sections) || !r.sections[i+1].Grouped) {
			r.sections = slices.Delete(r.sections, i, i+1)
		}
	}
	r.controls = slices.DeleteFunc(slices.Clone(r.controls), func(c control) bool { return r.Get(c.key) == "" })
}
