package mask

import (
	"fmt"
	"math"
	"testing"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
)

// tallStack has 32 masks, each with slopes at four radii of its own.
func tallStack() (library masksAlone, names []string) {
	library = masksAlone{}
	for n := range 32 {
		m := Named{Name: fmt.Sprint("m", n)}
		for i := range 4 {
			radius := 1 + float64(4*n+i)/100
			m.Rules = append(m.Rules, Rule{Of: ofSlope, Values: map[string]float64{"radius": radius, "above": 20, "fade": 40}})
		}
		library[m.Name], names = m, append(names, m.Name)
	}
	return library, names
}

func TestATallStackOnALargeMapTakesLessThanAFloatForEachMask(t *testing.T) {
	library, names := tallStack()
	e := Evaluator{Builder: Builder{Map: grid.Map{Width: 8129, Height: 8129, CellSize: 1}}, Library: library}
	if perCell := e.PlanBytes(true, names...) / e.cellCount(); perCell < 32 || perCell >= 4*32 {
		t.Errorf("it takes %d bytes a cell", perCell)
	}
}

func TestMasksBeyondTheBudgetAreBakedToTheSameShades(t *testing.T) {
	library, names := tallStack()
	ground := grid.Map{Width: 32, Height: 32, CellSize: 1, Values: make([]float32, 1024)}
	for i := range ground.Values {
		ground.Values[i] = float32(4 * math.Sin(float64(i%32)/5) * math.Cos(float64(i/32)/7))
	}
	e := Evaluator{Builder: Builder{Map: ground, Pool: pool.New(1)}, Library: library, Paint: func(string, []float32) {}}
	p := e.NewPlan(t.Context(), 0)
	p.budget.limit = 3 * 4 * 8 * 1024 // for three masks
	for _, name := range names {
		got := e.fill(p.Mask(name).Open)
		for i, want := range e.Masks(name)[name] {
			if portable.Abs(got[i]-want) > 0.51/255 {
				t.Fatalf("%s is %g by rows, and %g as a whole", name, got[i], want)
			}
		}
	}
	if want := int64(3*4*8+29) * 1024; p.budget.held != want {
		t.Errorf("it holds %d bytes, and not %d", p.budget.held, want)
	}
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	e, worked := Evaluator{}, ""
	for _, key := range "abcadab" {
		cached(&e, key, func() (bool, int) {
			worked += string(key)
			return true, cacheBytes * 3 / 10
		})
	}
	if worked != "abcdb" {
		t.Errorf("with room for three, it has worked out %s", worked)
	}
}

func TestALaterLayerGivesWayToAMask(t *testing.T) {
	moss := &field.Field{Name: "moss", Scale: field.Linear}
	field.All = append(field.All, moss)
	defer func() { field.All = field.All[:len(field.All)-1] }()
	if !GivesWay("moss") || LayerOf("moss") != nil || LayerOf(BuiltIn("moss")) != moss || GivesWay("flow") {
		t.Error("a rule of moss cannot mean both a mask and the layer")
	}
}
