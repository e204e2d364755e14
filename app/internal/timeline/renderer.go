package timeline

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/sim"
)

const textSize = 11

var (
	ink           = color.NRGBA{0xea, 0xea, 0xea, 0xff}
	quietInk      = color.NRGBA{0x9c, 0xa2, 0xac, 0xff}
	flagInk       = color.NRGBA{0x1b, 0x18, 0x0c, 0xff}
	onTakeColour  = color.NRGBA{0xf2, 0xd0, 0x5c, 0xff}
	offTakeColour = color.NRGBA{0x86, 0x8c, 0x96, 0xff} // of a bookmark on another take
)

// renderer lays the bar out anew only when what it shows has changed.
type renderer struct {
	bar      *Bar
	objects  []fyne.CanvasObject
	raster   *canvas.Raster
	playhead *canvas.Rectangle
	knob     *canvas.Rectangle

	// What the objects show.
	track     track
	spans     []sim.Span
	flags     []Flag
	recipe    *sim.Recipe
	flagBoxes []flagBox
}

// flagBox is the part of a flag that takes clicks.
type flagBox struct {
	flag     Flag
	from, to float32
}

func newRenderer(b *Bar) *renderer {
	r := &renderer{bar: b, playhead: canvas.NewRectangle(color.White)}
	r.knob = &canvas.Rectangle{FillColor: color.White, CornerRadius: 3}
	r.raster = canvas.NewRaster(func(width, height int) image.Image { return r.track.draw(width, height) })
	r.raster.ScaleMode = canvas.ImageScaleFastest
	r.playhead.Resize(fyne.NewSize(2, trackRow+3))
	r.knob.Resize(fyne.NewSize(10, 6))
	return r
}

func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(200, flagRow+trackRow+markRow) }
func (r *renderer) Layout(fyne.Size)             { r.update() }
func (r *renderer) Refresh()                     { r.update() }
func (r *renderer) Destroy()                     {}

func (r *renderer) update() {
	b := r.bar
	take := b.take
	a := newAxis(b.Size().Width, b.take.End)
	changed := a != b.axis || take.Recipe != r.recipe ||
		!slices.Equal(take.Spans, r.spans) || !slices.Equal(take.Flags, r.flags)
	if changed {
		b.axis = a
		r.spans, r.flags, r.recipe = take.Spans, take.Flags, take.Recipe
		r.objects = []fyne.CanvasObject{r.raster}
		r.raster.Move(fyne.NewPos(0, flagRow))
		r.raster.Resize(fyne.NewSize(a.width+2*inset, trackRow+markRow))
		r.addFlags()
		r.addLabels()
		r.objects = append(r.objects, r.playhead, r.knob)
	}
	if t := newTrack(take, a); changed || !t.equal(r.track) {
		r.track = t
		r.playhead.Move(fyne.NewPos(t.playhead-1, flagRow))
		r.knob.Move(fyne.NewPos(t.playhead-5, flagRow-4))
		r.raster.Refresh()
	}
}

func (r *renderer) addBox(colour color.Color, x, y, width, height float32) {
	box := canvas.NewRectangle(colour)
	box.Move(fyne.NewPos(x, y))
	box.Resize(fyne.NewSize(width, height))
	r.objects = append(r.objects, box)
}

func (r *renderer) addText(text string, colour color.Color, x, y, height float32) {
	words := &canvas.Text{Text: text, Color: colour, TextSize: textSize}
	words.Move(fyne.NewPos(x, y))
	words.Resize(fyne.NewSize(widthOf(text), height))
	r.objects = append(r.objects, words)
}

func widthOf(text string) float32 { return fyne.MeasureText(text, textSize, fyne.TextStyle{}).Width }

func fitted(text string, width float32) string {
	return look.Fitted(text, textSize, fyne.TextStyle{}, width)
}

// addLabels names the stages on the track. Above it go the levels, if there are several and no flag is in the way.
func (r *renderer) addLabels() {
	a := r.bar.axis
	for i, span := range r.spans {
		from := a.x(span.From)
		if room := a.x(span.To) - from - 7; room > 2*textSize {
			title := r.bar.hooks.Title(span.Stage)
			if widthOf(title) > room {
				title, _, _ = strings.Cut(title, ":")
			}
			r.addText(fitted(title, room), ink, from+4, flagRow, trackRow)
		}
		if i > 0 && r.spans[i-1].Cells == span.Cells || r.spans[0].Cells == r.spans[len(r.spans)-1].Cells {
			continue
		}
		to := a.x(a.length)
		if next := slices.IndexFunc(r.spans[i:], func(s sim.Span) bool { return s.Cells != span.Cells }); next > 0 {
			to = a.x(r.spans[i+next].From)
		}
		for _, b := range r.flagBoxes {
			if b.to > from {
				to = min(to, b.from)
			}
		}
		if to > from {
			r.addBox(quietInk, from, 3, 1, flagRow-3)
		}
		for _, text := range []string{strconv.Itoa(span.Cells) + " cells", strconv.Itoa(span.Cells)} {
			if widthOf(text) < to-from-7 {
				r.addText(text, quietInk, from+6, 0, flagRow-1)
				break
			}
		}
	}
}

// addFlags puts each flag to the right of its pole, or to the left if it does not fit and has more room there.
func (r *renderer) addFlags() {
	const pad, longest = 4, 140
	a := r.bar.axis
	flags := slices.Clone(r.flags)
	slices.SortStableFunc(flags, func(a, b Flag) int { return cmp.Compare(a.At, b.At) })
	r.flagBoxes = nil
	var taken float32
	for i, flag := range flags {
		pole := a.x(flag.At)
		next := a.width + 2*inset
		if i+1 < len(flags) {
			next = a.x(flags[i+1].At) - 1
		}
		colour := offTakeColour
		if flag.OnTake {
			colour = onTakeColour
		}
		left, right := pole-taken, next-pole
		leftward := right < min(widthOf(flag.Name), longest)+2*pad && left > right
		if leftward {
			right = left
		}
		text := fitted(flag.Name, min(right-2*pad, longest))
		from := pole
		width := widthOf(text) + 2*pad
		if leftward {
			from -= width - 1
		}
		r.addBox(colour, from, 0, width, flagRow-3)
		r.addBox(colour, pole, 0, 1, flagRow+trackRow)
		r.addText(text, flagInk, from+pad, -1, flagRow-1)
		r.flagBoxes = append(r.flagBoxes, flagBox{flag, from, from + width})
		taken = from + width + 1
	}
}

func (r *renderer) flagAt(at fyne.Position) *Flag {
	for _, b := range slices.Backward(r.flagBoxes) {
		if at.Y < flagRow-3 && b.from <= at.X && at.X <= b.to {
			return &b.flag
		}
	}
	return nil
}
