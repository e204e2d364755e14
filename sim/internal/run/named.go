package run

type namedMasks struct{}

// maskOnTerrain works a named mask or an object out on the terrain as it stands, from 0 to 1. It comes between turns,
// or while one is suspended, and changes nothing. The caller must not change the values.
func (r *Run) maskOnTerrain(name string) []float32 { return r.maskOnUneroded(name) }

// maskOnUneroded is maskOnTerrain for the present level's uneroded ground.
func (r *Run) maskOnUneroded(name string) []float32 {
	g := r.levelGrid()
	if s, _ := r.Moment.Recipe.Section(name); s.Kind != nil && s.Enabled() {
		return s.Object().Cover(g)
	}
	return make([]float32, g.Width*g.Height)
}

func (r *Run) namedMaskNotes() []string { return nil }
