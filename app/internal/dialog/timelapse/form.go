package timelapse

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
)

// The ways to record.
const (
	FromTimeline = "From the timeline"
	Live         = "Live, as it erodes"
)

// The cameras.
const (
	presentView = "The present view"
	fromAbove   = "From above"
	turntable   = "Turntable: once round the terrain"
)

type Form struct {
	Way               *look.Radio
	Size, Count, Rate *dialog.Entry

	viewport               Viewport
	content                fyne.CanvasObject
	camera, terrain, until *control.Select
	gif, mp4               *dialog.Check
	length                 *widget.Label
	about                  *look.Caption
	accept                 *look.Button
}

func newForm(dialogs *dialog.Stack, v Viewport) *Form {
	label := widget.NewLabel
	f := &Form{viewport: v, length: label(""), about: look.NewCaption("")}
	f.accept = look.NewMainButton("Name the Folder…", nil)
	entry := func(value int) *dialog.Entry {
		e := dialogs.NewEntry()
		e.Text = strconv.Itoa(value)
		e.OnChanged = func(string) { f.update() }
		return e
	}
	f.Size = entry(960)
	f.Count = entry(export.DefaultFrames)
	f.Rate = entry(export.DefaultRate)
	f.camera, f.terrain, f.until = control.NewSelect(), control.NewSelect(), control.NewSelect()
	f.Way = look.NewRadio(f.update, FromTimeline, Live)
	f.gif = dialog.NewCheck("GIF", true, f.update)
	f.mp4 = dialog.NewCheck("MP4", true, f.update)

	sizes := control.NewListButton(strings.Fields("480 640 960 1280 1920 3840 1080x1080 1080x1920"), f.Size.SetText)
	rows := container.New(layout.NewFormLayout(),
		label("Record"), f.Way.Container,
		label("Terrain"), f.terrain,
		label("Until"), f.until,
		label("Camera"), f.camera,
		label("Picture"), container.NewHBox(look.Wide(104, f.Size), sizes,
			label("pixels on the longer side, or W x H")),
		label("Frames"), container.NewHBox(look.Wide(64, f.Count), label("at"), look.Wide(52, f.Rate), f.length),
		label("Also write"), container.NewHBox(f.gif, f.mp4))
	f.content = container.NewVBox(rows, dialog.FixedRoom(dialog.Width, 4, f.about.RichText))
	return f
}

func (f *Form) copyChoices(old *Form) {
	f.Way.Choose(old.Way.Selected)
	f.Size.Text, f.Count.Text, f.Rate.Text = old.Size.Text, old.Count.Text, old.Rate.Text
	f.gif.Checked = old.gif.Checked
	f.mp4.Checked = old.mp4.Checked || old.mp4.Disabled()
	f.camera.Options, f.camera.Selected = old.camera.Options, old.camera.Selected
	f.terrain.Options, f.terrain.Selected = old.terrain.Options, old.terrain.Selected
	f.until.Options, f.until.Selected = old.until.Options, old.until.Selected
}

// offerChoices lists what the document and the machine allow, and keeps what was chosen where it can.
func (f *Form) offerChoices(state *document.State) {
	offer := func(list *control.Select, options ...string) {
		chosen := min(max(list.SelectedIndex(), 0), len(options)-1)
		list.Options, list.Selected = options, options[chosen]
		list.Refresh()
	}
	if f.viewport.TopDownOnly() {
		offer(f.camera, presentView, fromAbove)
	} else {
		offer(f.camera, presentView, fromAbove, turntable)
	}
	output := fmt.Sprintf("The output size, %d × %d", state.Sizes.Width, state.Sizes.Height)
	if state.Sizes.Reduced() {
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
		f.mp4.Text = "MP4, which needs ffmpeg on the PATH"
		f.mp4.Checked = false
		f.mp4.Disable()
	}
	f.update()
}

func (f *Form) isLive() bool { return f.Way.Selected == Live }

func (f *Form) replay() document.Replay {
	return document.Replay{OutputSize: f.terrain.SelectedIndex() == 1, ToTheEnd: f.until.SelectedIndex() == 0}
}

// film lacks only its folder.
func (f *Form) film() (film export.TimelapseOptions, err error) {
	film.View = f.viewport.View()
	film.Overlay = ""
	film.Anchor = nil
	switch f.camera.Selected {
	case fromAbove:
		film.PictureOptions = export.FromAbove(film.View)
	case turntable:
		film.Turntable = true
		film.TopDown = false
		film.Zoom = 1
		film.East, film.South = 0, 0
	}
	if f.gif.Checked {
		film.GIF = "timelapse.gif"
	}
	if f.mp4.Checked {
		film.MP4 = "timelapse.mp4"
	}
	if film.Width, film.Height, err = grid.ParseSize(strings.ReplaceAll(f.Size.Text, " ", "")); err != nil {
		return film, fmt.Errorf("the picture's size: %w", err)
	}
	if film.Count, err = strconv.Atoi(strings.TrimSpace(f.Count.Text)); err != nil {
		return film, errors.New("type the frames as a whole number")
	}
	if film.Rate, err = strconv.Atoi(strings.TrimSpace(f.Rate.Text)); err != nil {
		return film, errors.New("type the frames a second as a whole number")
	}
	return film, cmp.Or(export.CheckCount(film.Count), export.CheckRate(film.Rate, f.gif.Checked))
}

func (f *Form) update() {
	about := "Replays this take from its start, with your edits, while you go on working."
	if f.isLive() {
		about = "Films the preview from now on, until the run ends or you stop it."
		// These lists are then disabled, and must show what will happen.
		f.terrain.SetSelectedIndex(0)
		f.until.SetSelectedIndex(0)
	}
	film, err := f.film()
	look.SetEnabled(f.accept, err == nil)
	look.SetEnabled(f.terrain, !f.isLive() && len(f.terrain.Options) > 1)
	look.SetEnabled(f.until, !f.isLive() && len(f.until.Options) > 1)
	if err != nil {
		f.about.Set(words.Sentence(err.Error()), theme.ColorNameError)
		f.length.SetText("a second")
		return
	}
	about += " Numbered height and relief frames go into a new folder, with the View panel's sun and colours."
	f.about.Set(about, theme.ColorNamePlaceHolder)
	f.length.SetText(fmt.Sprintf("a second: %.1f s for a run", float64(film.Count)/float64(film.Rate)))
}
