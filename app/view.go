package app

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

var projections = []string{"3D", "top-down"}

// viewNumbers are the sliders of the view panel.
var viewNumbers = []struct {
	sim.Param
	field func(*render.View) *float64
}{
	{sim.Param{Key: "sun_bearing", Label: "Sun direction", Unit: "°", Max: 360, Help: "Where the light comes from, clockwise from north."},
		func(v *render.View) *float64 { return &v.SunBearing }},
	{sim.Param{Key: "sun_height", Label: "Sun height", Unit: "°", Min: 1, Max: 90, Help: "A low sun brings out faint relief."},
		func(v *render.View) *float64 { return &v.SunHeight }},
	{sim.Param{Key: "exaggeration", Label: "Exaggeration", Unit: "×", Min: 0.01, Max: 100, SliderMin: 0.1, SliderMax: 10, Log: true,
		Help: "Stretches heights on the screen only."},
		func(v *render.View) *float64 { return &v.Exaggeration }},
}

// viewPanel has the camera, the sun and the colours. None of them changes the terrain.
type viewPanel struct {
	viewport *viewport
	box      *fyne.Container
	controls map[string]*control.Control
}

func newViewPanel(e *editor) *viewPanel {
	p := &viewPanel{viewport: e.viewport, controls: map[string]*control.Control{}}
	add := func(param sim.Param, set func(view *render.View, text string) error) fyne.CanvasObject {
		p.controls[param.Key] = control.New(param, control.Style{}, control.Hooks{Change: func(text string) (err error) {
			e.viewport.change(func(view *render.View) { err = set(view, text) })
			return err
		}, End: p.show})
		return p.controls[param.Key]
	}
	p.box = container.NewVBox(
		look.Heading("Camera", "Drag to orbit. Right-drag or Shift-drag to pan. Scroll to zoom. Double-click to reset."),
		add(sim.Param{Key: "projection", Label: "Projection", Choices: projections, Help: "Top-down is a map, with north up."},
			func(view *render.View, text string) error {
				if view.TopDown = text == projections[1]; !view.TopDown && e.viewport.flat {
					return fmt.Errorf("%s needs OpenGL 4.3, which is not available here", text)
				}
				return nil
			}),
		look.NewIconButton("Reset Camera", theme.ViewRestoreIcon(), e.viewport.resetCamera),
		look.Heading("Light and colour", "Timelapse frames use these too."),
		add(sim.Param{Key: "show", Label: "Show", Choices: render.Shows(), Help: "The terrain, or one quantity with its legend."},
			func(view *render.View, text string) error {
				view.Show = text
				return nil
			}),
		add(sim.Param{Key: "ramp", Label: "Palette", Choices: render.Palettes(), Help: "The terrain's colours. Clay shows shape alone."},
			func(view *render.View, text string) error {
				view.Palette = text
				return nil
			}),
	)
	for _, number := range viewNumbers {
		number.Default = *number.field(new(render.DefaultView()))
		p.box.Add(add(number.Param, func(view *render.View, text string) error {
			value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), ",", "."), 64)
			if err != nil || !(value >= number.Min && value <= number.Max) {
				return fmt.Errorf("use a number from %g to %g", number.Min, number.Max)
			}
			*number.field(view) = value
			return nil
		}))
	}
	p.show()
	return p
}

func (p *viewPanel) show() {
	view, projection := &p.viewport.view, 0
	if view.TopDown {
		projection = 1
	}
	p.controls["projection"].Display(projections[projection], float64(projection))
	p.controls["show"].Display(view.Show, float64(slices.Index(render.Shows(), view.Show)))
	p.controls["ramp"].Display(view.Palette, float64(slices.Index(render.Palettes(), view.Palette)))
	for _, number := range viewNumbers {
		p.controls[number.Key].Display(strconv.FormatFloat(*number.field(view), 'f', -1, 64), *number.field(view))
	}
}
