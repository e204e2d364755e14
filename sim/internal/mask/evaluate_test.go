package mask

import (
	"fmt"
	"testing"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout"
)

// masksAlone is a Library without objects or images.
type masksAlone map[string]Named

func (l masksAlone) NamedMask(name string) (Named, bool) {
	m, found := l[name]
	return m, found
}

func (masksAlone) ShownObject(string) (layout.Object, bool) { return layout.Object{}, false }

func (masksAlone) MaskImage(string) (*grid.Map, grid.Extent) { return nil, grid.Extent{} }

// Each link of the chain has rules of seven masks of its own, and only then two of the link before.
func TestMasksAreWorkedOutOnceAndDroppedAfterTheirLastUse(t *testing.T) {
	library := masksAlone{"link0": {Name: "link0"}}
	for n := 1; n <= 30; n++ {
		link := Named{Name: fmt.Sprint("link", n)}
		for i := range 7 {
			leaf := Named{Name: fmt.Sprint("leaf", n, "-", i)}
			leaf.Rules = []Rule{{Of: ofSlope, Values: map[string]float64{"radius": float64(1 + i)}}}
			library[leaf.Name] = leaf
			link.Rules = append(link.Rules, Rule{Of: leaf.Name})
		}
		before := Rule{Of: fmt.Sprint("link", n-1)}
		link.Rules = append(link.Rules, before, before)
		library[link.Name] = link
	}
	ground := grid.Map{Width: 16, Height: 16, CellSize: 1, Values: make([]float32, 256)}
	e := Evaluator{Builder: Builder{Map: ground, Pool: pool.New(1)}, Library: library}
	p, finished := e.newPass(NeedsOf(library, "link30")), 0
	e.Paint = func(name string, _ []float32) {
		finished++
		if len(p.kept) > mostKept+1 {
			t.Fatalf("%d maps wait while %s is worked out", len(p.kept), name)
		}
	}
	p.workOut(measure{of: "link30"})
	if finished != len(library) || len(p.kept) != 0 {
		t.Errorf("%d masks were worked out %d times, and %d maps are left", len(library), finished, len(p.kept))
	}
}
