package source

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

type waterways struct{}

func (g *Ground) carveWaterways(m grid.Map, workers *pool.Pool) {}
