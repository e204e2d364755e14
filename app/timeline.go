package app

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/timeline"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

func (e *editor) newTimeline() (bar *timeline.Bar) {
	bar = timeline.New(timeline.Hooks{
		Scrub:    e.doc.Scrub,
		EndScrub: e.doc.EndScrub,
		Open:     func(flag timeline.Flag) { e.doc.GoToBookmark(flag.ID) },
		Title:    e.stageTitle,
		Menu: func(flag *timeline.Flag, at fyne.Position) {
			items := e.bookmarkItems()
			if flag != nil {
				items = e.flagItems(flag.ID, flag.Name)
			}
			widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), e.window.Canvas(), at)
		},
		Hover: func(x float32, spot *timeline.Spot) {
			if spot == nil {
				e.workspace.tips.Withdraw()
			} else {
				e.workspace.tips.Explain(bar, x, e.describe(spot))
			}
		},
	})
	return bar
}

func (e *editor) takeOf(state *document.State) timeline.Take {
	latest, settled := e.doc.Settled()
	take := timeline.Take{Timeline: state.Timeline, Recipe: state.Recipe, Playhead: state.Playhead, Computed: math.Inf(1)}
	take.Settled = settled && latest == state
	if state.Recomputing {
		take.Computed = state.Progress
	}
	for _, b := range state.Bookmarks {
		take.Flags = append(take.Flags, timeline.Flag{ID: b.ID, Name: b.Name, At: b.At, OnTake: b.OnTake})
	}
	return take
}

// stageTitle lists the stages of a group, after its name if it has one of its own.
func (e *editor) stageTitle(name string) string {
	var members []string
	for _, stage := range document.Stages(e.shown.Recipe).In(name) {
		members = append(members, stage.Label)
	}
	switch list := strings.Join(members, ", "); {
	case list == "":
		return document.Title(recipes.SectionOf(e.shown.Recipe, name))
	case strings.HasPrefix(name, "cycle"):
		return list
	default:
		return document.Capitalised(name) + ": " + list
	}
}

func (e *editor) describe(spot *timeline.Spot) string {
	if flag := spot.Flag; flag != nil {
		where := ""
		if !flag.OnTake {
			where = ", from another take or before an edit"
		}
		return fmt.Sprintf("%s, at %s%s\nClick to go there. Right-click to compare, rename or delete.", flag.Name, percent(flag.At), where)
	}
	text := percent(spot.At)
	if span := spot.Span; span != nil {
		text += fmt.Sprintf("%s%s, on %d cells", separator, e.stageTitle(span.Stage), span.Cells)
	} else if spot.At < 1 {
		text += separator + "on to a finer level"
	}
	if spot.At > e.shown.Timeline.End {
		text += separator + "not run yet"
	}
	return strings.Join(append([]string{text}, e.listEdits(spot.Edits)...), "\n")
}

// listEdits has a line for each tool, and one for the last value of each key.
func (e *editor) listEdits(edits []sim.Edit) (lines []string) {
	const most = 6
	var keys []string
	latest := map[string]sim.Edit{}
	for _, edit := range edits {
		key := edit.Key
		if edit.Stroke != nil {
			key = edit.Stroke.Tool
		}
		latest[key] = edit
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys[:min(len(keys), most)] {
		if section, param, found := recipes.LookUp(e.shown.Recipe, key); found {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s set to %s %s", document.Title(section), param.Label, latest[key].Value, param.Unit)))
		}
		for _, b := range e.workspace.painter.brushes {
			if b.Tool == key {
				lines = append(lines, "Painted with "+b.Title)
			}
		}
	}
	if len(keys) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(keys)-most))
	}
	return lines
}

func (e *editor) timelineActions() []action {
	return []action{
		{label: "Scrub", mouse: "Click or drag the timeline"},
		{label: "Back 1%", keys: "Left", run: func() { e.transport.timeline.Nudge(-0.01) }},
		{label: "Forward 1%", keys: "Right", run: func() { e.transport.timeline.Nudge(0.01) }},
		{label: "Previous Stage or Bookmark", keys: "Shift+Left", run: func() { e.transport.timeline.Skip(-1) }},
		{label: "Next Stage or Bookmark", keys: "Shift+Right", run: func() { e.transport.timeline.Skip(1) }},
		{label: "To the Start", keys: "Shift+Home", run: func() { e.transport.timeline.GoTo(0) }},
		{label: "To the Head", keys: "End", run: func() { e.transport.timeline.GoTo(math.Inf(1)) }},
		divider,
		{label: "Add Bookmark", keys: "B", run: func() { e.doc.AddBookmark("") }},
		{label: "Add Named Bookmark…", keys: "Shift+B", run: e.addNamedBookmark},
		{label: "Before and After", keys: "W", run: func() { e.workspace.wipe.toggle() }},
		divider,
		{label: "Previous Take", keys: "PageUp", run: func() { e.nextTake(-1) }},
		{label: "Next Take", keys: "PageDown", run: func() { e.nextTake(1) }},
		{label: "Duplicate Take", run: e.doc.NewTake},
		{label: "Rename Take…", run: e.renameTake},
	}
}
