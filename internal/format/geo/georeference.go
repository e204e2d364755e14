package geo

import (
	"encoding/json"
	"math"

	"github.com/gully/gully/internal/grid"
)

// georeferenceVersion rises only if an older release would misread a record. Unknown keys are ignored.
const georeferenceVersion = 1

// georeference is a place as grid.Map holds it, and so as projects store it.
type georeference struct {
	Version int `json:"gully"`
	Place
}

// PlaceOf returns where result lies, or nil if m has no georeference that this release can use. result covers that
// share of m's width and length around its centre: 1 and 1 unless it was cropped or padded.
func PlaceOf(m, result grid.Map, across, down float64) *Place {
	var g georeference
	if json.Unmarshal([]byte(m.Georeference), &g) != nil || g.Version != georeferenceVersion {
		return nil
	}
	p := g.Place
	p.West += float64(p.CellX * float64(m.Width) * (1 - across) / 2)
	p.North -= float64(p.CellY * float64(m.Height) * (1 - down) / 2)
	p.CellX *= float64(m.Width) * across / float64(result.Width)
	p.CellY *= float64(m.Height) * down / float64(result.Height)
	// The numbers are checked, as they may come from a damaged project.
	size := math.Abs(p.West) + math.Abs(p.North) + p.CellX + p.CellY
	if !(min(p.CellX, p.CellY) > 0 && p.Metres >= 0 && size*max(p.Metres, 1) <= math.MaxFloat32) {
		return nil
	}
	return &p
}

// Georeference returns the text in which grid.Map holds a place, or "" for nil.
func Georeference(p *Place) string {
	if p == nil {
		return ""
	}
	text, _ := json.Marshal(georeference{georeferenceVersion, *p}) // fails only on NaN, which is no place
	return string(text)
}
