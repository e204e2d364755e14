package project

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// withStamps has that many stamps of one image, and that many regions.
func withStamps(t *testing.T, stamps, regions int) Take {
	text := "terrain.size = 16\nstage = [{process = 'thermal'}]\n" +
		strings.Repeat("[[object]]\nkind = 'stamp'\npoints = [[900, 900]]\nfile = '/gone/ridge.png'\nenabled = false\n", stamps) +
		strings.Repeat("[[object]]\nkind = 'region'\npoints = [[0, 0], [90, 0], [0, 90]]\n", regions)
	recipe, image := testbed.Must(sim.ParseRecipe([]byte(text))), ridge(48, 32)
	var masks []sim.Mask
	for _, use := range recipe.Images()[len(sim.MaskNames()):] {
		masks = append(masks, sim.Mask{Name: use.Name, Image: image})
	}
	engine := newEngine(t)
	check(engine.Start(recipe, nil, masks...))
	return Take{Name: fmt.Sprint(stamps, " stamps"), Checkpoint: engine.Moment(), Size: "auto", Preview: 16}
}

func TestStampsOfOneFileAreStoredAndCountedOnce(t *testing.T) {
	path, _ := written(t, &Project{Takes: []Take{withStamps(t, 100, 0)}})
	c := testbed.Must(withFile(path, func(r *reader) (cost, error) {
		_, err := r.manifest()
		return r.cost, err
	}))
	masks := testbed.Must(Read(path)).Takes[0].Checkpoint.Masks()
	isOwn := func(m sim.Mask) bool { return m.Image != masks[0].Image }
	if c.cells != 48*32 || len(masks) != 100 || slices.ContainsFunc(masks, isOwn) || !slices.Equal(masks[0].Image.Values, ridge(48, 32).Values) {
		t.Errorf("%d masks count as %d cells, or do not share their image", len(masks), c.cells)
	}
}

func TestManyTakesOfOneLargeLayoutAreTooCostlyToOpen(t *testing.T) {
	take := withStamps(t, 0, 300)
	if _, err := buildArchive(&Project{Takes: slices.Repeat([]Take{take}, 100)}); err != nil {
		t.Error(err)
	}
	if _, err := buildArchive(&Project{Takes: slices.Repeat([]Take{take}, 500)}); err == nil || !strings.Contains(err.Error(), "delete some takes") {
		t.Errorf("the error is %v", err)
	}
}
