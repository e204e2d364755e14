package sim

import (
	"fmt"
	"maps"
	"runtime"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/recipe"
)

// MaskLayers lists those of [Layers] that the rules of some named masks are of.
func (c *Checkpoint) MaskLayers(names ...string) (layers []string) {
	for _, f := range mask.NeedsOf(c.moment.Take.Origin, convertAll(names, recipe.Fold)...).Layers {
		layers = append(layers, f.Name)
	}
	return layers
}

// WithMask returns a snapshot of the checkpoint's terrain with one of its named masks or objects as a layer, as
// [Engine.Snapshot] would have given it. It needs no engine, so the snapshot may be a stored one, or of a build that is
// over. That must have the [Checkpoint.MaskLayers]. The two snapshots share their values.
func (c *Checkpoint) WithMask(s *Snapshot, name string) (*Snapshot, error) {
	name = recipe.Fold(name)
	if section, _ := c.moment.Recipe.Section(name); !section.IsMask && section.Kind == nil {
		return nil, fmt.Errorf("the recipe has no mask or object %.60q; add it, or correct the name", name)
	}
	for _, layer := range c.MaskLayers(name) {
		if s.Layer(layer) == nil && layer != field.Water.Name { // which is there if there has ever been any
			return nil, fmt.Errorf("the mask %s needs the layer %s, which this terrain lacks", name, layer)
		}
	}
	var marks paint.Marks
	for _, edit := range c.moment.MadeEdits() {
		if edit.Stroke != nil {
			marks.Strokes = append(marks.Strokes, edit.Stroke)
		}
	}
	workers := pool.New(runtime.GOMAXPROCS(0))
	defer workers.Close()
	painter := paint.Painter{Origin: c.moment.Take.Origin, Marks: &marks, Pool: workers, Named: &paint.NamedCache{}}
	on := painter.Evaluator(s.maps.Heights)
	on.Layers = s.maps.Layers
	with := *s
	with.maps.Layers = maps.Clone(s.maps.Layers)
	with.maps.Layers[name] = on.Masks(name)[name]
	return &with, nil
}
