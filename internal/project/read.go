package project

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim"
)

// Read opens a project. It reads no other file, and changes none. What the takes share is read once, and they share its pointer.
func Read(path string) (p *Project, err error) {
	err = withFile(path, func(r *reader) error {
		p, err = r.project()
		return err
	})
	if err != nil {
		return nil, heightmap.ExplainRead(path, err)
	}
	return p, nil
}

// Names lists a project's takes and then its bookmarks, from the manifest alone.
func Names(path string) (names []string, err error) {
	err = withFile(path, func(r *reader) error {
		m, err := r.manifest()
		if err != nil {
			return err
		}
		for _, take := range m.allTakes() {
			names = append(names, take.Name)
		}
		return nil
	})
	return names, err
}

type reader struct {
	entries   map[string]*zip.File
	decoded   map[any]any // by the record that describes it
	fileBytes int64
	version   int // of the project
	cost      cost
}

// once decodes a thing the first time that its key comes up.
func once[T any](r *reader, key any, decode func() (T, error)) (T, error) {
	if known, ok := r.decoded[key]; ok {
		return known.(T), nil
	}
	value, err := decode()
	if err == nil {
		r.decoded[key] = value
	}
	return value, err
}

func (r *reader) project() (*Project, error) {
	m, err := r.manifest()
	available := memory.Available()
	if err == nil {
		err = r.cost.checkMemory(available)
	}
	if err != nil {
		return nil, err
	}
	r.version = m.Version
	p := &Project{Current: m.Current, Built: m.Built, Exact: m.Exact, Backend: m.Backend, View: m.View.view(), Outdated: m.Outdated || m.Version < version}
	for i, record := range m.allTakes() {
		var b Bookmark
		if b.Take, err = r.take(record); err != nil {
			return nil, damaged(err)
		}
		r.cost.addStages(b.Take)
		if err := cmp.Or(r.cost.check(r.fileBytes), r.cost.checkMemory(available)); err != nil {
			return nil, err
		}
		if i < len(m.Takes) {
			p.Takes = append(p.Takes, b.Take)
			continue
		}
		if b.Terrain, err = r.terrain(record.Terrain, b.Take); err != nil {
			return nil, damaged(err)
		}
		p.Bookmarks = append(p.Bookmarks, b)
	}
	if p.Terrain, err = r.terrain(m.Terrain, p.Takes[p.Current]); err != nil {
		return nil, damaged(err)
	}
	return p, nil
}

func (r *reader) take(record takeRecord) (t Take, err error) {
	t = Take{Name: record.Name, Size: record.Size, Preview: record.Preview}
	if t.Moment, err = r.moment(record); err != nil {
		return t, err
	}
	t.Base = t.Moment.Recipe()
	if record.Base != "" {
		if t.Base, err = r.recipe(record.Base); err != nil {
			return t, err
		}
	}
	return t, checkSize(t)
}

func (r *reader) moment(record takeRecord) (*sim.Checkpoint, error) {
	var source *sim.Heightmap
	var masks []sim.Mask
	log, err := r.text(record.Log, limits.LogBytes)
	if err == nil && record.Source != nil {
		source, err = r.image(*record.Source)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(record.Masks)) {
		image, err := r.image(record.Masks[name].imageRecord)
		if err != nil {
			return nil, err
		}
		e := record.Masks[name].Extent
		masks = append(masks, sim.Mask{Name: name, Image: image, Extent: sim.Extent{Left: e[0], Top: e[1], Right: e[2], Bottom: e[3]}})
	}
	if r.version == 1 && source != nil && source.FullScale > 0 && source.Black == source.White {
		log = withBlackAtZero(log)
	}
	moment, err := sim.ParseLog(log, source, masks...)
	if err != nil {
		return nil, fmt.Errorf("the log of %.60q: %w", record.Name, err)
	}
	return moment, nil
}

// withBlackAtZero writes into a log of version 1 what its guess of the heights took for granted. Its strokes and levels are at those heights.
func withBlackAtZero(log []byte) []byte {
	const high = `\nheight_max = \"auto\"`
	return bytes.ReplaceAll(log, []byte(`height_min = \"auto\"`+high), []byte(`height_min = 0`+high))
}

func (r *reader) recipe(name string) (*sim.Recipe, error) {
	type key string
	return once(r, key(name), func() (*sim.Recipe, error) {
		text, err := r.text(name, limits.RecipeBytes)
		if err != nil {
			return nil, err
		}
		return sim.ParseRecipe(text)
	})
}

func (r *reader) terrain(record *terrainRecord, of Take) (*sim.Snapshot, error) {
	if record == nil {
		return nil, nil
	}
	heights, err := r.image(record.imageRecord)
	if err != nil {
		return nil, err
	}
	layers := map[string][]float32{}
	for _, name := range record.knownLayers() {
		if layers[name], err = r.grid(record.layer(name)); err != nil {
			return nil, err
		}
	}
	terrain, err := sim.NewSnapshot(*heights, layers)
	if err != nil {
		return nil, err
	}
	return terrain.WithSeaLevel(of.Moment.SeaLevel()), nil
}

func (r *reader) image(record imageRecord) (*sim.Heightmap, error) {
	return once(r, record, func() (*sim.Heightmap, error) {
		values, err := r.grid(record.gridRecord)
		return &sim.Heightmap{
			Width: record.Width, Height: record.Height, Values: values, FullScale: record.FullScale, CellSize: record.CellSize,
			Black: record.Black, White: record.White, Georeference: record.Georeference, FileWidth: record.FileWidth, FileHeight: record.FileHeight,
		}, err
	})
}

func (r *reader) grid(record gridRecord) ([]float32, error) {
	return once(r, record, func() (values []float32, err error) {
		err = r.within(record.Grid, func(content io.Reader) error {
			values, err = decodeGrid(content, record.Width, record.Height)
			return err
		})
		return values, err
	})
}
