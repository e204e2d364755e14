package layout

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/layouttool"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const auto = "auto"

// Place has the controls of an object's position, or of one of its points. These are no keys of the recipe.
type Place struct {
	Content             *fyne.Container
	East, South, Height *control.Control // Height may be nil

	tool  *layouttool.Tool
	title *widget.Label
	point int // or layouttool.NoPoint
	at    sim.Point
}

func newPlace(tool *layouttool.Tool, hasHeight bool) *Place {
	p := &Place{tool: tool, title: look.NewBold("")}
	rows := container.NewVBox(p.title)
	add := func(param sim.Param, set func(to *sim.Point, metres float64, isAuto bool)) *control.Control {
		param.Unit, param.Max = "m", 1
		change := func(text string) error {
			isAuto := param.Auto != "" && (text == auto || text == "")
			metres, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
			if (err != nil || math.IsNaN(metres) || math.IsInf(metres, 0)) && !isAuto {
				return errors.New("that is no number of metres")
			}
			to := p.at
			set(&to, metres, isAuto)
			return tool.Place(p.point, to)
		}
		c := control.New(param, control.Style{}, control.Hooks{Change: change, End: tool.EndGesture})
		c.ShowHelp(false)
		rows.Add(c)
		return c
	}
	p.East = add(sim.Param{Label: "East"}, func(to *sim.Point, metres float64, _ bool) { to.East = metres })
	p.South = add(sim.Param{Label: "South"}, func(to *sim.Point, metres float64, _ bool) { to.South = metres })
	if hasHeight {
		height := sim.Param{Label: "Height", Auto: "none of its own"}
		p.Height = add(height, func(to *sim.Point, metres float64, isAuto bool) {
			to.Height, to.HasHeight = metres, !isAuto
		})
	}
	p.Content = look.Card(rows)
	return p
}

func (p *Place) show(state *document.State, title string, o sim.Object, point int) {
	if title != p.title.Text {
		p.title.SetText(title)
	}
	p.point = point
	p.at = layouttool.Centre(o.Points)
	if point != layouttool.NoPoint {
		p.at = o.Points[point]
	}
	width := state.Values[recipes.WidthKey]
	showMetres(p.East, p.at.East, width)
	showMetres(p.South, p.at.South, width/state.Values[recipes.AspectKey])
	if p.Height == nil {
		return
	}
	height := p.tool.HeightOf(o, point)
	text := auto
	if p.at.HasHeight {
		text = strconv.FormatFloat(height, 'f', -1, 64)
	}
	p.Height.SetSpan(state.Low, state.High+(state.High-state.Low)/4)
	p.Height.Display(text, height)
}

// showMetres leaves nothing to reset, as a place has no usual value.
func showMetres(c *control.Control, metres, across float64) {
	text := strconv.FormatFloat(metres, 'f', -1, 64)
	c.SetSpan(0, across)
	c.SetDefault(text)
	c.Display(text, metres)
}
