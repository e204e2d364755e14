package render

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render/internal/legend"
)

// gridOf has x and y in metres from its middle cell.
func gridOf(width, height int, cellSize float64, f func(x, y float64) float64) grid.Map {
	m := grid.Map{Width: width, Height: height, CellSize: cellSize, Values: make([]float32, width*height)}
	for i := range m.Values {
		m.Values[i] = float32(f(float64(i%width-width/2)*cellSize, float64(i/width-height/2)*cellSize))
	}
	return m
}

// showing is a plain of 20 m cells, whose every layer is the same.
func showing(show string, layer func(x, y float64) float64) *scene {
	view := clayMap()
	view.Show = show
	s := wetland{cellSize: 20, ground: func(_, _ float64) float64 { return 5 }}.scene(view, 4*wetCells)
	values := gridOf(wetCells, wetCells, 1, layer).Values
	s.terrain.Layer = func(string) []float32 { return values }
	return s
}

func TestALegendHasRoundTicksThatSpanTheValues(t *testing.T) {
	r := NewTopDown()
	defer r.Close()
	spiked := func(x, y float64) float64 {
		if x == 0 && y == 0 {
			return 900
		}
		return math.Abs(x) / 9
	}
	for _, c := range []struct {
		show  string
		layer func(x, y float64) float64
		want  string
	}{
		{"slope", spiked, "Slope (degrees): 0 10 20 30 40 50 ≥60"},
		{"wear", spiked, "Wear (m): 0 1 2 3 ≥4"},
		{"deposit", func(_, _ float64) float64 { return 0 }, "Deposit (m): 0.0 0.2 0.4 0.6 0.8 ≥1.0"},
		{"change", func(x, _ float64) float64 { return min(x, 3) * 0.9 }, "Change in height (m): ≤−30 −20 −10 0 10 20 ≥30"},
		{"water", spiked, "Water depth (m): 1000 100 10 1 0.1 0.01"},
		{"flow", spiked, "Flow: area drained (km²): 1 0.1 0.01 0.001"},
		{"flow", func(_, _ float64) float64 { return 0 }, "Flow, estimated: area drained (km²): 1 0.1 0.01 0.001"},
	} {
		testbed.Must(r.draw(showing(c.show, c.layer)))
		if got := legendText(r); got != c.want {
			t.Errorf("the legend reads %q, want %q", got, c.want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-1e4, 1e4).Draw(t, "low")
		c := legend.Scale{Low: low, High: low + rapid.Float64Range(0.01, 1e4).Draw(t, "span")}
		ticks := c.Ticks()
		if len(ticks) < 2 || len(ticks) > 7 || slices.ContainsFunc(ticks, func(k legend.Tick) bool { return math.Abs(c.Share(k.Value)-0.5) > 0.50001 }) {
			t.Fatalf("the ticks are %v", ticks)
		}
	})
}

func TestLevelGroundHasTheColourOfItsValueInTheLegend(t *testing.T) {
	r := NewTopDown()
	defer r.Close()
	for show, c := range map[string]struct{ layer, value float64 }{
		"height": {0, 5}, "slope": {0, 0}, "flow": {500, 0.01}, "wear": {7, 7}, "deposit": {7, 7}, "water": {3, 3}, "change": {-7, -7},
	} {
		frame := testbed.Must(r.draw(showing(show, func(_, _ float64) float64 { return c.layer })))
		ink := r.still.scale.Colours.At(float32(r.still.scale.Share(c.value)))
		near := func(got color.RGBA) bool {
			return max(math.Abs(float64(got.R)-float64(colour.Exact().Of(ink.R))), math.Abs(float64(got.B)-float64(colour.Exact().Of(ink.B)))) <= 1
		}
		if got := frame.RGBAAt(128, 20); !near(got) {
			t.Errorf("%s: the ground is %v", show, got)
		}
		// The legend's bar runs from column 22 to 220 on this row.
		x := 22 + min(int(r.still.scale.Share(c.value)*199), 198)
		if got := frame.RGBAAt(x, 222); !near(got) {
			t.Errorf("%s: the legend is %v at %g, and the ground %v", show, got, c.value, frame.RGBAAt(128, 20))
		}
	}
}

func TestALayerThatIsAddedToTheTableIsShownWithALegend(t *testing.T) {
	r := NewTopDown()
	defer r.Close()
	table := field.All
	defer func() { field.All = table }()
	for scale, want := range map[field.Scale]string{
		field.Linear:      "Moss (kg): 0 2 4 6 ≥8",
		field.Signed:      "Moss (kg): −5 0 5",
		field.Logarithmic: "Moss (kg): 10 1 0.1 0.01 0.001",
	} {
		moss := &field.Field{Name: "moss", Label: "Moss", Unit: "kg", Scale: scale, Colours: []uint32{0x000000, 0xff0000}}
		field.All = append(slices.Clone(table), moss)
		s := showing("moss", func(_, _ float64) float64 { return 7 })
		if err := s.view.Check(); err != nil || !slices.Equal(s.view.Layers(), []string{"moss"}) {
			t.Fatalf("the view wants %v, and its check says %v", s.view.Layers(), err)
		}
		ground := testbed.Must(r.draw(s)).RGBAAt(128, 20)
		if got := legendText(r); got != want || ground.R < 200 || ground.G > 10 {
			t.Errorf("the ground is %v; the legend reads %q, want %q", ground, got, want)
		}
	}
}

func legendText(r *Renderer) string {
	words := []string{r.still.scale.Title + ":"}
	for _, tick := range r.still.scale.Ticks() {
		words = append(words, tick.Label)
	}
	return strings.Join(words, " ")
}
