package run

import (
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/registry"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// Notes say what had to be assumed about the take's ground, and what will not work on it.
func (r *Run) Notes() []string {
	o := r.origin()
	notes := slices.Concat(o.Ground.Notes, r.emptyMaskNotes(), idleMaskNotes(&r.Moment), r.namedMaskNotes(),
		r.layoutNotes())
	isPainted := slices.ContainsFunc(r.Moment.Take.Edits, func(change *history.Edit) bool {
		return !change.IsValue() && change.Stroke.Tool != stroke.NamedMask
	})
	if isPainted { // which may have mended any of the rest
		return notes
	}
	// Without a sea it matters only whether the ground is flat, and a coarser level mostly shows that it is not.
	span := r.state.present.Map.Range()
	if o.Ground.HasSea() || span.Low == span.High {
		span = r.lastGround().Map.Range()
	}
	isAllLand := span.Low > o.Ground.Sea()
	uplifts := r.Moment.Schedule.Uplifts()
	switch {
	case span.High <= o.Ground.Sea():
		return append(notes,
			fmt.Sprintf("the sea covers all the terrain, so nothing can erode; set it below %.6g m", span.High))
	case span.Low == span.High && !uplifts:
		return append(notes, "the terrain is flat, so nothing runs downhill and erosion cannot change it")
	case !r.terrain.Leaks() && isAllLand && uplifts:
		return append(notes,
			"without open or fixed edges or a sea, uplift raises all the ground alike and builds no relief")
	case o.Ground.Edges() == terrain.Closed && isAllLand && len(o.Sizes) > 1:
		return append(notes, "nothing leaves by closed edges, so all that is worn away fills the valleys; use open or fixed edges to keep them")
	}
	return notes
}

// idleMaskNotes says where the masks and strata cannot do what the recipe asks.
func idleMaskNotes(m *history.Moment) (notes []string) {
	o := m.Take.Origin
	hasImage := o.MaskSources()[mask.Uplift].Image != nil
	if (hasImage || !m.Recipe.Mask(mask.Uplift).IsDefault()) && !m.Schedule.Uplifts() {
		notes = append(notes, upliftNote(m.Schedule))
	}
	if strata := m.Recipe.Strata().Values; strata["contrast"] > 0 && strata["tilt"] > 0 && o.Ground.Wraps() {
		notes = append(notes, "tilted strata cannot wrap, so they are level; use their warp, or other edges")
	}
	return notes
}

func upliftNote(s schedule.Schedule) string {
	example := "a stage of rivers or hillslope"
	for _, stage := range slices.Backward(s[0].Running()) {
		if _, ok := stage.Values[process.Uplift.Key]; ok {
			example = stage.Name
		}
	}
	return fmt.Sprintf("the uplift mask does nothing, as no stage has any uplift; give %s an uplift such as 0.005",
		example)
}

// WhyIdle says why a tool's strokes can have no effect under a schedule, and what to change. Otherwise it is "".
func WhyIdle(s schedule.Schedule, tool string) string {
	// needs gives a note that ends with the processes that pass a test, if none of them runs.
	needs := func(note string, test func(p *process.Process) bool) string {
		if s.Runs(func(stage schedule.Stage) bool { return test(stage.Process) }) {
			return ""
		}
		return note + "; add a stage of " + registry.NamesOf(test)
	}
	switch {
	case tool == "uplift" && !s.Uplifts():
		return upliftNote(s)
	case tool == stroke.Spring:
		return needs("springs do nothing, as no stage takes their water", func(p *process.Process) bool {
			return p.TakesSprings
		})
	case tool == "rain":
		return needs("the rain mask does nothing, as no stage has any rain", func(p *process.Process) bool {
			return !p.Dry
		})
	}
	return ""
}

// emptyMeans is what follows from each mask being black everywhere.
var emptyMeans = [mask.Count]string{
	mask.Lock: "nothing is locked", mask.Rain: "no rain falls", mask.Hardness: "no rock is harder",
	mask.Uplift: "nothing rises",
}

// emptyMaskNotes names the masks that have an image or a rule, and come out black everywhere.
func (r *Run) emptyMaskNotes() (notes []string) {
	for kind, source := range r.origin().MaskSources() {
		mayFill := func(change *history.Edit) bool {
			return !change.IsValue() &&
				(change.Stroke.Mask() == kind || source.Has(change.Stroke.Name) ||
					source.HasRules() && change.Stroke.MovesGround())
		}
		if !source.IsOn() || slices.ContainsFunc(r.Moment.LaterEdits(), mayFill) || hasWhite(&r.terrain.State, kind) {
			continue
		}
		// The present level can be too coarse for a thin line, so the last one decides.
		if !r.painter().IsBlack(kind, r.groundForMask(kind)) {
			continue
		}
		cause := "its image is black all over the map"
		switch {
		case source.Values["invert"] == 1:
			cause = "it is white everywhere before it is inverted"
		case source.Name != "":
			cause = fmt.Sprintf("its mask %s is black on all the uneroded ground that it would pick", source.Name)
		case source.HasRules() && source.Image != nil:
			cause = "no ground under the white of its image is within its limits"
		case source.HasRules():
			cause = "no ground is within its limits"
		}
		notes = append(notes,
			fmt.Sprintf("the %s mask is empty, so %s: %s", mask.Kinds[kind].Name, emptyMeans[kind], cause))
	}
	return notes
}

// namedMaskNotes names the masks and objects that a stage or the strata are kept to, and that are black everywhere.
func (r *Run) namedMaskNotes() (notes []string) {
	if use := r.origin().StrataMask(); use.Name != "" && r.isEmpty(use) {
		notes = append(notes, fmt.Sprintf("the mask %s is empty, so no strata show: %s", use.Name, r.whyEmpty(use.Name)))
	}
	var judged []string
	for _, stage := range r.Moment.Recipe.Stages() {
		name := stage.Texts[recipe.MaskKey]
		if name == "" || !stage.Enabled() || slices.Contains(judged, name) {
			continue
		}
		judged = append(judged, name)
		use := mask.Use{Name: name, Needs: mask.NeedsOf(r.origin(), name)}
		hadWhite, wasUsed := r.state.sawWhite[name]
		if hadWhite || use.Layers != nil && !wasUsed || !r.isEmpty(use) {
			continue
		}
		note := "the mask %s is empty, so %s does nothing: %s"
		if use.FollowsGround {
			note = "the mask %s is empty so far, and %s does nothing while it is: %s"
		}
		notes = append(notes, fmt.Sprintf(note, name, stage.Name, r.whyEmpty(name)))
	}
	return notes
}

// isEmpty reports a mask that is black on all the uneroded ground, and that no later stroke may fill.
func (r *Run) isEmpty(use mask.Use) bool {
	mayFill := func(change *history.Edit) bool {
		return !change.IsValue() && (use.Has(change.Stroke.Name) || use.FollowsGround && change.Stroke.MovesGround())
	}
	if slices.ContainsFunc(r.Moment.LaterEdits(), mayFill) || !mask.IsBlack(r.maskOnUneroded(use.Name)) {
		return false
	}
	// The present level can be too coarse for a thin line, so the last one decides.
	return r.Moment.Schedule.IsLast(r.Moment.At) ||
		mask.IsBlack(r.masksOn(Maps{Heights: r.paintedLast()}, use.Name)[use.Name])
}

func (r *Run) whyEmpty(name string) string {
	s, _ := r.Moment.Recipe.Section(name)
	lacksImage := func(rule mask.Rule) bool { return rule.Image != "" && r.origin().Image(rule.Image).Image == nil }
	switch {
	case !s.IsMask && !s.Enabled():
		return "that object is hidden"
	case !s.IsMask:
		return "that object covers none of the map"
	case s.Values["invert"] == 1:
		return "it is white everywhere before it is inverted"
	case s.RuleCount() == 0:
		return "it has no rules, and nothing is painted on it"
	case slices.ContainsFunc(s.Named().Rules, lacksImage):
		return "its rule of an image has no file"
	}
	return "no ground is within its rules"
}

// hasWhite reports whether any cell of a running terrain has some of a mask, which saves working the mask out again.
func hasWhite(state *terrain.State, kind int) bool {
	if state.Masks == nil || state.Masks.Levels == nil {
		return false
	}
	for y := range state.Rows {
		for _, l := range state.Masks.Levels[state.Index(0, y):][:state.Columns] {
			shades := [mask.Count]uint8{
				mask.Lock: terrain.White - l.Freedom, mask.Rain: l.Rain, mask.Hardness: l.Hardness,
				mask.Uplift: l.Uplift,
			}
			if shades[kind] > 0 {
				return true
			}
		}
	}
	return false
}
