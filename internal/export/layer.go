package export

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// LayerPath names the file of a layer that goes with a heightmap.
func LayerPath(heights, layer string) string {
	extension := filepath.Ext(heights)
	return strings.TrimSuffix(heights, extension) + "_" + layer + extension
}

// Layer writes a layer that the snapshot has, in the format that path's extension names. Floats are metres. In an integer
// format black is 0 and white the greatest value, and flow, which spans many powers of ten, is on a logarithmic scale.
func Layer(path string, snapshot *sim.Snapshot, name string) (summary string, err error) {
	format, err := heightmap.FormatOf(path)
	if err != nil {
		return "", err
	}
	m := heightmap.Map(snapshot.Heightmap())
	m.Values, summary = snapshot.Layer(name), "metres"
	if format.Integer {
		summary = fmt.Sprintf("black to white is 0 to %.6g m", m.Range().High)
	}
	if format.Integer && name == "flow" {
		m.Values, summary = make([]float32, len(m.Values)), summary+", as log(1 + flow/cell)"
		for i, flow := range snapshot.Layer(name) {
			m.Values[i] = float32(math.Log1p(float64(flow) / m.CellSize))
		}
	}
	return summary, heightmap.Write(path, m, heightmap.Range{High: max(m.Range().High, math.SmallestNonzeroFloat32)})
}
