package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
)

const (
	fromTimeline, whileEroding        = "From the timeline", "Live, as it erodes"
	presentView, fromAbove, turntable = "The present view", "From above", "Turntable: once round the terrain"
)

// filmForm holds the choices for a timelapse.
type filmForm struct {
	editor                 *editor
	content                fyne.CanvasObject
	way                    *look.Radio
	camera, terrain, until *control.Select
	size, count, rate      *promptEntry
	gif, mp4               *promptCheck
	length                 *widget.Label
	about                  *look.Caption
	accept                 *look.Button
}

func newFilmForm(e *editor) *filmForm {
	f := &filmForm{editor: e, length: widget.NewLabel(""), about: look.NewCaption(""), accept: look.NewMainButton("Name the Folder…", nil)}
	changed := func(string) { f.check() }
	entry := func(value int) *promptEntry {
		entry := e.newPromptEntry()
		entry.Text, entry.OnChanged = strconv.Itoa(value), changed
		return entry
	}
	f.size, f.count, f.rate = entry(960), entry(export.DefaultFrames), entry(export.DefaultRate)
	f.camera, f.terrain, f.until = control.NewSelect(), control.NewSelect(), control.NewSelect()
	f.way = look.NewRadio(f.check, fromTimeline, whileEroding)
	f.gif, f.mp4 = newPromptCheck("GIF", true, f.check), newPromptCheck("MP4", true, f.check)

	label := widget.NewLabel
	sizes := control.NewListButton([]string{"480", "640", "960", "1280", "1920", "3840", "1080x1080", "1080x1920"}, f.size.SetText)
	rows := container.New(layout.NewFormLayout(),
		label("Record"), f.way.Container,
		label("Terrain"), f.terrain,
		label("Until"), f.until,
		label("Camera"), f.camera,
		label("Picture"), container.NewHBox(look.Wide(104, f.size), sizes, label("pixels on the longer side, or W x H")),
		label("Frames"), container.NewHBox(look.Wide(64, f.count), label("at"), look.Wide(52, f.rate), f.length),
		label("Also write"), container.NewHBox(f.gif, f.mp4))
	room := container.NewGridWrap(fyne.NewSize(promptWidth, 4*theme.TextSize()), f.about.RichText) // so that the buttons stay put
	f.content = container.NewVBox(rows, room)
	return f
}

// adopt takes over the choices of an earlier form.
func (f *filmForm) adopt(old *filmForm) {
	f.way.Choose(old.way.Selected)
	f.size.Text, f.count.Text, f.rate.Text = old.size.Text, old.count.Text, old.rate.Text
	f.gif.Checked, f.mp4.Checked = old.gif.Checked, old.mp4.Checked || old.mp4.Disabled()
	for list, was := range map[*control.Select]*control.Select{f.camera: old.camera, f.terrain: old.terrain, f.until: old.until} {
		list.Options, list.Selected = was.Options, was.Selected
	}
}

// suit offers what the document and the machine allow, and keeps the choices where it can.
func (f *filmForm) suit(state *document.State) {
	offer := func(list *control.Select, options ...string) {
		chosen := min(max(slices.Index(list.Options, list.Selected), 0), len(options)-1)
		list.Options, list.Selected = options, options[chosen]
		list.Refresh()
	}
	if f.editor.viewport.flat {
		offer(f.camera, presentView, fromAbove)
	} else {
		offer(f.camera, presentView, fromAbove, turntable)
	}
	if output := fmt.Sprintf("The output size, %d × %d", state.Sizes.Width, state.Sizes.Height); state.Sizes.Reduced() {
		offer(f.terrain, "The preview", output)
	} else {
		offer(f.terrain, output)
	}
	switch end := state.Timeline.End; {
	case end > 1:
		offer(f.until, "The end of the take")
	case end > 0 && end < 1:
		offer(f.until, "The end of the run", fmt.Sprintf("Where the take has got to, %.0f%%", 100*end))
	default:
		offer(f.until, "The end of the run")
	}
	if _, missing := export.FindFFmpeg(); missing != nil {
		f.mp4.Text, f.mp4.Checked = "MP4, which needs ffmpeg on the PATH", false
		f.mp4.Disable()
	}
	f.check()
}

func (f *filmForm) isLive() bool { return f.way.Selected == whileEroding }

func (f *filmForm) replay() document.Replay {
	return document.Replay{OutputSize: f.terrain.SelectedIndex() == 1, ToTheEnd: f.until.SelectedIndex() == 0}
}

// film lacks only its folder.
func (f *filmForm) film() (film export.Film, err error) {
	film.View = f.editor.viewport.view
	film.Overlay, film.Anchor = "", nil
	switch f.camera.Selected {
	case fromAbove:
		film.Shot = export.FromAbove(film.View)
	case turntable:
		film.Turntable, film.TopDown, film.Zoom, film.East, film.South = true, false, 1, 0, 0
	}
	if f.gif.Checked {
		film.GIF = "timelapse.gif"
	}
	if f.mp4.Checked {
		film.MP4 = "timelapse.mp4"
	}
	if film.Width, film.Height, err = grid.ParseSize(strings.ReplaceAll(f.size.Text, " ", "")); err != nil {
		return film, fmt.Errorf("the picture's size: %w", err)
	}
	if film.Count, err = strconv.Atoi(strings.TrimSpace(f.count.Text)); err != nil {
		return film, errors.New("type the frames as a whole number")
	}
	if film.Rate, err = strconv.Atoi(strings.TrimSpace(f.rate.Text)); err != nil {
		return film, errors.New("type the frames a second as a whole number")
	}
	return film, cmp.Or(export.CheckCount(film.Count), export.CheckRate(film.Rate, f.gif.Checked))
}

func (f *filmForm) check() {
	if f.isLive() { // these lists are then off, and must not promise what it will not do
		f.terrain.SetSelectedIndex(0)
		f.until.SetSelectedIndex(0)
	}
	film, err := f.film()
	enable(f.accept, err == nil)
	enable(f.terrain, !f.isLive() && len(f.terrain.Options) > 1)
	enable(f.until, !f.isLive() && len(f.until.Options) > 1)
	const outputs = " Numbered height and relief frames go into a new folder, with the View panel's sun and colours."
	length := "a second"
	switch {
	case err != nil:
		f.about.Set(sentence(err.Error()), theme.ColorNameError)
	case f.isLive():
		f.about.Set("Films the preview from now on, until the run ends or you stop it."+outputs, theme.ColorNamePlaceHolder)
	default:
		f.about.Set("Replays this take from its start, with your edits, while you go on working."+outputs, theme.ColorNamePlaceHolder)
	}
	if err == nil {
		length += fmt.Sprintf(": %.1f s for a run", float64(film.Count)/float64(film.Rate))
	}
	f.length.SetText(length)
}
