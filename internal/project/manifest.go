package project

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
)

const (
	manifestName = "gully.json" // the first entry, so that a file that is cut off can still be told
	formatName   = "gully-project"
	version      = 1 // rises only when an older release would get another terrain; it ignores keys that it does not know
)

// The limits bound what reading a file can cost.
const (
	maxTakes         = 10000 // with the bookmarks
	maxManifestBytes = 16 << 20
	maxRecipeBytes   = 1 << 20
	maxLogBytes      = 256 << 20
	maxTextBytes     = 4 << 30 // of all takes' logs and recipes
	maxValues        = 1 << 32 // of all grids
)

// heading is the part of the manifest that every version has.
type heading struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Release string `json:"release"` // of Gully, for messages
}

type manifest struct {
	heading
	Takes     []takeRecord   `json:"takes"`
	Current   int            `json:"current"`
	Bookmarks []takeRecord   `json:"bookmarks,omitempty"`
	Built     bool           `json:"built"`
	Terrain   *terrainRecord `json:"terrain,omitempty"`
	Exact     bool           `json:"exact"`
	Backend   string         `json:"backend,omitempty"`
	View      *viewRecord    `json:"view,omitempty"`
}

type takeRecord struct {
	Name    string                 `json:"name"`
	Log     string                 `json:"log"`
	Base    string                 `json:"base,omitempty"`
	Size    string                 `json:"size"`
	Preview int                    `json:"preview"`
	Source  *imageRecord           `json:"source,omitempty"`
	Masks   map[string]imageRecord `json:"masks,omitempty"`
	Terrain *terrainRecord         `json:"terrain,omitempty"` // of a bookmark
}

// gridRecord names an entry of the archive, and says how to decode it.
type gridRecord struct {
	Grid   string `json:"grid"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type imageRecord struct {
	gridRecord
	FullScale    float64 `json:"full_scale,omitempty"`
	CellSize     float64 `json:"cell_m,omitempty"`
	Black        float64 `json:"black_m,omitempty"`
	White        float64 `json:"white_m,omitempty"`
	Georeference string  `json:"georeference,omitempty"`
}

type terrainRecord struct {
	imageRecord
	Layers map[string]string `json:"layers,omitempty"`
}

func (t *terrainRecord) layer(name string) gridRecord {
	return gridRecord{t.Layers[name], t.Width, t.Height}
}

func (m *manifest) allTakes() []takeRecord { return slices.Concat(m.Takes, m.Bookmarks) }

// check reports what is out of range. textBytes gives the length of an entry.
func (m *manifest) check(textBytes func(entry string) uint64) error {
	switch count := len(m.Takes) + len(m.Bookmarks); {
	case m.Current < 0 || m.Current >= len(m.Takes):
		return fmt.Errorf("take %d of %d is the current one", m.Current+1, len(m.Takes))
	case count > maxTakes:
		return limitError(fmt.Sprintf("%d takes and bookmarks", maxTakes))
	}
	var text uint64
	for _, take := range m.allTakes() {
		if take.Preview < heightmap.MinSide || take.Preview > heightmap.MaxSide {
			return fmt.Errorf("%q has a preview of %d cells", take.Name, take.Preview)
		}
		if textBytes(take.Log) > maxLogBytes || textBytes(take.Base) > maxRecipeBytes {
			return limitError(fmt.Sprintf("%d MiB of edits or %d MiB of recipe in a take", maxLogBytes>>20, maxRecipeBytes>>20))
		}
		text += textBytes(take.Log) + textBytes(take.Base)
	}
	var values int64
	for grid := range m.grids() {
		if min(grid.Width, grid.Height) < 1 || max(grid.Width, grid.Height) > heightmap.MaxSide {
			return fmt.Errorf("a grid has %dx%d cells", grid.Width, grid.Height)
		}
		values += int64(grid.Width * grid.Height)
	}
	switch {
	case text > maxTextBytes:
		return limitError(fmt.Sprintf("%d GiB of edits", maxTextBytes>>30))
	case values > maxValues:
		return limitError(fmt.Sprintf("%d GiB of grids", 4*maxValues>>30))
	}
	return nil
}

// limitError names a limit that a project is beyond.
type limitError string

func (e limitError) Error() string {
	return "a project holds at most " + string(e) + ", and this has more; delete some takes or bookmarks"
}

// grids is the set of those that the manifest names.
func (m *manifest) grids() map[gridRecord]bool {
	grids, terrains := map[gridRecord]bool{}, []*terrainRecord{m.Terrain}
	for _, take := range m.allTakes() {
		if terrains = append(terrains, take.Terrain); take.Source != nil {
			grids[take.Source.gridRecord] = true
		}
		for mask := range maps.Values(take.Masks) {
			grids[mask.gridRecord] = true
		}
	}
	for _, terrain := range terrains {
		if terrain == nil {
			continue
		}
		grids[terrain.gridRecord] = true
		for name := range terrain.Layers {
			grids[terrain.layer(name)] = true
		}
	}
	return grids
}

// viewRecord keeps the file's keys apart from the names of render.View's fields.
type viewRecord struct {
	TopDown      bool    `json:"top_down"`
	Bearing      float64 `json:"bearing"`
	Pitch        float64 `json:"pitch"`
	Zoom         float64 `json:"zoom"`
	East         float64 `json:"east"`
	South        float64 `json:"south"`
	SunBearing   float64 `json:"sun_bearing"`
	SunHeight    float64 `json:"sun_height"`
	Exaggeration float64 `json:"exaggeration"`
	Show         string  `json:"show"`
	Palette      string  `json:"palette"`
	Overlay      string  `json:"overlay,omitempty"`
	Low          float64 `json:"low"`
	High         float64 `json:"high"`
}

func recordView(v *render.View) *viewRecord {
	if v == nil || v.Check() != nil {
		return nil
	}
	return &viewRecord{v.TopDown, v.Bearing, v.Pitch, v.Zoom, v.East, v.South, v.SunBearing, v.SunHeight, v.Exaggeration, v.Show, v.Palette, v.Overlay, v.Low, v.High}
}

func (r *viewRecord) view() *render.View {
	if r == nil {
		return nil
	}
	v := &render.View{
		TopDown: r.TopDown, Bearing: r.Bearing, Pitch: r.Pitch, Zoom: r.Zoom, East: r.East, South: r.South,
		SunBearing: r.SunBearing, SunHeight: r.SunHeight, Exaggeration: r.Exaggeration,
		Show: r.Show, Palette: r.Palette, Overlay: r.Overlay, Low: r.Low, High: r.High,
	}
	if v.Check() != nil {
		return nil
	}
	return v
}
