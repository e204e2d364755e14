package terrain

import (
	"github.com/gully/gully/internal/field"
)

// MaskErodibility is the erodibility that the hardness mask leaves. A finer level reads it like a field.
var MaskErodibility = &field.Field{Name: "softness", Storage: field.Derived}

func (s *State) HasHardness() bool { return s.Masks != nil && s.Masks.hardening != 0 }

// NextLevelRow gives a row of a field for the next level, from main memory. It comes between turns.
// Heights are in metres, and in the sea those of its floor. Layers are as NetLayer gives them.
func (t *Terrain) NextLevelRow(f *field.Field, y int, out []float32) {
	r := t.nextLevelReader(f)
	r.out.Values.At = out
	readLayerRow(&r, 0, len(out), y)
}

// NextLevel is NextLevelRow for all rows, wherever the terrain is. A device does not have the floor of the sea, so there
// the window must hold the uneroded ground before it gets the heights, and no brush may have changed that.
func (t *Terrain) NextLevel(f *field.Field, out Window) {
	r := t.nextLevelReader(f)
	r.out = out
	Run(t, readLayerKernel, &r, t.mapArea())
}

func (t *Terrain) nextLevelReader(f *field.Field) layerReader {
	r := t.netReader(f)
	switch f {
	case field.Heights:
		r.formula = groundHeight
		if r.keepsHeld = t.Device != nil; !r.keepsHeld {
			r.values.At = t.heldMetres
		}
	case field.Wear: // the two are the same between turns, and a shader then needs a layer fewer
		r.accounted = r.ground.Heights
	case MaskErodibility:
		r.formula = softness
	case field.Water:
		r.formula = storedAnywhere
	}
	return r
}
