package hud

import (
	"fmt"
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"github.com/gully/gully/app/internal/widget/look"
)

const longestBar = 120

// Gauges are the scale bar, and beside it what lies under the pointer, in the bottom right corner.
type Gauges struct {
	*fyne.Container
	readout, scale *tag
	bar            [3]*canvas.Rectangle // its line and its two ends
	length         float32
}

func NewGauges() *Gauges {
	g := &Gauges{readout: newTag(tagBack), scale: newTag(tagBack)}
	g.Container = look.Placed(func(fyne.Size) { g.place() }, g.readout.Container, g.scale.Container)
	for i := range g.bar {
		g.bar[i] = canvas.NewRectangle(ink)
		g.Objects = append(g.Objects, g.bar[i])
	}
	return g
}

// SetReadout hides it if the text is "".
func (g *Gauges) SetReadout(text string) {
	g.readout.set(text)
	g.place()
}

// SetScale fits a round length to the metres that one point spans.
func (g *Gauges) SetScale(metresPerPoint float64) {
	if metresPerPoint > 0 && !math.IsInf(metresPerPoint, 0) {
		metres := roundDown(longestBar * metresPerPoint)
		g.length = float32(math.Round(metres / metresPerPoint))
		g.scale.set(Metres(metres))
		g.place()
	}
}

func (g *Gauges) place() {
	if g.scale.Hidden {
		return
	}
	label := g.scale.Objects[1]
	size := fyne.NewSize(label.Size().Width+g.length+4*margin, g.scale.Size().Height)
	corner := fyne.NewPos(g.Size().Width-margin, g.Size().Height-margin).Subtract(size)
	g.scale.back.Resize(size)
	g.scale.Move(corner)
	g.readout.Move(corner.SubtractXY(g.readout.Size().Width+margin/2, 0))

	left := corner.AddXY(size.Width-g.length-margin-1, size.Height/2-4)
	for i, part := range [][4]float32{{0, 6, g.length, 2}, {0, 0, 1, 6}, {g.length - 1, 0, 1, 6}} {
		g.bar[i].Move(left.AddXY(part[0], part[1]))
		g.bar[i].Resize(fyne.NewSize(part[2], part[3]))
	}
}

// roundDown returns 1, 2 or 5 times a power of ten.
func roundDown(value float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(value))))
	for _, digit := range []float64{5, 2} {
		if digit*power <= value {
			return digit * power
		}
	}
	return power
}

// Metres writes a length to three digits.
func Metres(length float64) string {
	unit := "m"
	if length >= 999.5 {
		length, unit = length/1000, "km"
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", length), 64) // it has just been written
	return strconv.FormatFloat(rounded, 'f', -1, 64) + " " + unit
}
