// Package transport is what lies under the viewport: the timeline, the buttons that run it, and the run's caption.
package transport

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/dialog/takes"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/timeline"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
)

const (
	runWidth = 104
	// maxLag is how long the bar waits for the viewport to catch up with a state.
	maxLag = 125 * time.Millisecond
)

// Pace is a time over which a run can be spread.
type Pace struct {
	Name string
	Time time.Duration
}

var Paces = []Pace{
	{"2 min a run", 2 * time.Minute}, {"1 min a run", time.Minute}, {"20 s a run", document.DefaultPace},
	{"10 s a run", 10 * time.Second}, {"5 s a run", 5 * time.Second}, {"Full speed", 0},
}

type Document interface {
	Shown() *document.State
	Settled() (*document.State, bool)
	Toggle()
	Pause()
	KeepEroding()
	Step()
	Reset()
	Undo()
	Redo()
	SetPace(pace time.Duration)
	Scrub(progress float64)
	EndScrub()
	GoToBookmark(id int)
}

type Hooks struct {
	Record, Export func()
	Takes          *takes.Menus
	IsPainting     func() bool
}

// Bar is the timeline, and the buttons under that.
type Bar struct {
	Content                fyne.CanvasObject
	Timeline               *timeline.Bar
	Run, Keep, Step, Reset *hud.Button
	Undo, Redo, Record     *hud.Button
	Pace                   *control.Select
	Caption                *look.TwoLines
	Warning, Notes         *look.Banner

	doc         Document
	isPainting  func() bool
	take        *hud.Button
	state       *document.State // that the bar shows
	upToDate    time.Time       // when that was last the window's state
	replayStart time.Time       // zero unless the terrain is being recomputed
}

// New returns a bar that is blank until Update.
func New(doc Document, dialogs *dialog.Stack, tasks *task.Runner, tips *hud.Tips, hooks Hooks) *Bar {
	button := func(text string, icon fyne.Resource, tip string, action func()) *hud.Button {
		return tips.NewButton(text, icon, tip, dialogs.AfterTyping(action))
	}
	b := &Bar{doc: doc, Caption: look.NewTwoLines(), Warning: look.NewWarning(), Notes: look.NewNote()}
	b.isPainting = hooks.IsPainting
	b.Timeline = newTimeline(doc, dialogs.Canvas(), tips, hooks.Takes)
	b.Run = button("Run", theme.MediaPlayIcon(), "", b.ToggleRun)
	b.Run.Importance = widget.HighImportance
	b.Keep = button("Keep Eroding", theme.MediaFastForwardIcon(),
		"Erode past the end of the run, until you pause (Ctrl+K)", doc.KeepEroding)
	b.Step = button("", theme.MediaSkipNextIcon(), "Step: erode for 1% of the run (period)", doc.Step)
	b.Reset = button("", theme.MediaSkipPreviousIcon(),
		"Reset to the uneroded ground, with all your strokes on it (Ctrl+comma)", doc.Reset)
	b.Undo = button("", theme.ContentUndoIcon(), "", doc.Undo)
	b.Redo = button("", theme.ContentRedoIcon(), "", doc.Redo)
	b.Record = button("", theme.MediaRecordIcon(), "", hooks.Record)
	b.take = button("", theme.MenuDropUpIcon(), "", func() { dialogs.MenuAt(b.take, hooks.Takes.TakeItems()) })
	b.take.IconPlacement = widget.ButtonIconTrailingText
	var bookmarks *hud.Button
	bookmarks = tips.NewIconButton("", "flag", "Bookmarks. B adds one", func() {
		dialogs.MenuAt(bookmarks, hooks.Takes.BookmarkItems())
	})
	b.Pace = control.NewSelect()
	for _, pace := range Paces {
		b.Pace.Options = append(b.Pace.Options, pace.Name)
		if pace.Time == document.DefaultPace {
			b.Pace.Selected = pace.Name
		}
	}
	b.Pace.OnChanged = func(string) {
		doc.SetPace(Paces[b.Pace.SelectedIndex()].Time)
		tasks.AfterEvent(dialogs.Canvas().Unfocus) // once the list has closed; the arrow keys belong to the timeline
	}

	left := container.NewHBox(look.Wide(runWidth, b.Run), b.Reset, b.Step, b.Keep)
	right := container.NewHBox(look.Wide(112, b.Pace), b.Undo, b.Redo, b.Record,
		button("Export…", theme.DocumentSaveIcon(), "", hooks.Export))
	b.Content = look.Inset(look.Column(1, b.Notes.Container, b.Warning.Container,
		look.Row(container.NewCenter(look.Wide(runWidth, b.take)), b.Timeline, container.NewCenter(bookmarks)),
		look.Row(left, b.Caption, right)))
	return b
}

// ToggleRun also stops a long replay. During a brief one, as after a scrub, it runs once that is over.
func (b *Bar) ToggleRun() {
	if b.isReplayLong() {
		b.doc.Pause()
	} else {
		b.doc.Toggle()
	}
}

func (b *Bar) isReplayLong() bool {
	return !b.replayStart.IsZero() && time.Since(b.replayStart) > time.Second
}

// Update shows the window's state. It waits a little for a frame that is due, so that one repaint shows both.
func (b *Bar) Update(isFrameDue bool) {
	if state := b.doc.Shown(); state != b.state {
		if isFrameDue && time.Since(b.upToDate) <= maxLag {
			return
		}
		b.state = state
		b.show(state)
	}
	b.upToDate = time.Now()
	// A banner that comes or goes resizes the viewport, which would move the ground from under a stroke.
	if b.state != nil && !b.isPainting() {
		b.Warning.Set(b.state.Warning)
		b.Notes.Set(b.state.Notes)
	}
}

func (b *Bar) show(state *document.State) {
	if !state.Recomputing {
		b.replayStart = time.Time{}
	} else if b.replayStart.IsZero() {
		b.replayStart = time.Now()
	}
	verb, icon := "Run", theme.MediaPlayIcon()
	switch {
	case state.Running || b.isReplayLong():
		verb, icon = "Pause", theme.MediaPauseIcon()
	case state.Playhead == 1:
		verb, icon = "Run Again", theme.MediaReplayIcon()
	case state.Playhead > 0:
		verb = "Resume"
	}
	b.Run.Set(verb, icon, widget.HighImportance)
	if state.Recording {
		b.Record.Tip = "Stop recording"
		b.Record.Set("", theme.MediaStopIcon(), widget.DangerImportance)
	} else {
		b.Record.Tip = "Record a timelapse"
		b.Record.Set("", theme.MediaRecordIcon(), widget.MediumImportance)
	}
	look.SetEnabled(b.Keep, state.Playhead >= 1 && !state.Running)
	look.SetEnabled(b.Reset, state.Playhead > 0)
	look.SetEnabled(b.Undo, state.Undo != "")
	look.SetEnabled(b.Redo, state.Redo != "")
	b.Undo.Tip = strings.TrimSpace("Undo " + state.Undo)
	b.Redo.Tip = strings.TrimSpace("Redo " + state.Redo)
	name := takes.Present(state).Name
	b.take.Tip = name + "\nChoose, duplicate, rename or delete a take."
	label := look.Fitted(name, theme.TextSize(), fyne.TextStyle{Bold: true}, runWidth-36)
	b.take.Set(label, b.take.Icon, b.take.Importance)
	b.Timeline.Set(b.timelineTake(state))
	advice, urgent := adviceOf(state)
	b.Caption.Set(captionOf(state), advice, urgent)
}
