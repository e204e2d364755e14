package export

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/relief"
)

// Plan is what a request comes to on a terrain of some shape, before any of it is built.
type Plan struct {
	Request
	engine       *engine
	wraps        bool
	across, down axis
}

// Plan fails unless the shape has a size that Fit would return.
func (r Request) Plan(s Shape) (p *Plan, err error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	if size, err := r.Fit(s, true); err != nil {
		return nil, err
	} else if size != max(s.Width, s.Height) {
		return nil, fmt.Errorf("a wrapping terrain repeats its first edge in the files, so it needs %d cells; build it at that size", size)
	}
	r.Maps = slices.DeleteFunc(slices.Clone(Maps), func(name string) bool { return !slices.Contains(r.Maps, name) })
	p = &Plan{Request: r, engine: engineOf(r.For), wraps: s.Wraps}
	if p.across, p.down, err = r.axes(s); err != nil {
		return nil, err
	}
	return p, p.checkBudget()
}

// IsTiled reports whether the heights take several files.
func (p *Plan) IsTiled() bool { return p.across.tiles*p.down.tiles > 1 }

// tileSize is that of the first. Without an engine, those at the end of the shorter side may be a little smaller.
func (p *Plan) tileSize() (width, height int) {
	_, width = p.across.tile(0)
	_, height = p.down.tile(0)
	return width, height
}

// Layout gives the size of the files in words.
func (p *Plan) Layout() string {
	width, height := p.tileSize()
	if p.IsTiled() {
		return fmt.Sprintf("%dx%d tiles of %dx%d cells", p.across.tiles, p.down.tiles, width, height)
	}
	return fmt.Sprintf("%dx%d cells", width, height)
}

// Remarks say where the files are not the terrain cell for cell, and what the engine may stumble over.
func (p *Plan) Remarks(m Measures) (remarks []string) {
	for i, a := range []axis{p.across, p.down} {
		lines, side := [...]string{"columns", "rows"}[i], [...]string{"east", "south"}[i]
		switch {
		case a.stretched:
			remarks = append(remarks, fmt.Sprintf("%s takes only square files, so %d %s are spread over %d; the terrain size gives the true shape back",
				p.engine.title, a.ground, lines, a.samples))
		case a.samples > a.ground && a.wraps:
			remarks = append(remarks, fmt.Sprintf("%s does not take %d %s, so %d more are added to the %s, and the files do not wrap there",
				p.engine.title, a.ground, lines, a.samples-a.ground, side))
		case a.samples > a.ground:
			remarks = append(remarks, fmt.Sprintf("%s does not take %d %s, so %d of mirrored ground are added to the %s", p.engine.title, a.ground, lines, a.samples-a.ground, side))
		}
	}
	if p.across.ground > p.across.cells {
		remarks = append(remarks, "the terrain wraps, so its first row and column come again after its last")
	}
	if p.IsTiled() && p.engine.abutting {
		remarks = append(remarks, p.engine.title+" joins tiles itself, so these share no edge")
	}
	if p.engine.remarks != nil {
		remarks = append(remarks, p.engine.remarks(p, p.written(m))...)
	}
	remarks = append(remarks, p.offerRoundSpacing(m)...)
	if p.Span != nil && !p.IsInteger() {
		remarks = append(remarks, "this format holds metres, so the range has no effect on it")
	}
	return remarks
}

// tile is one file's part of the samples.
type tile struct {
	path                string
	x, y, width, height int
}

// tiles names the files of the heights, or of the map with that name.
func (p *Plan) tiles(name, extension string) (tiles []tile) {
	across, down := p.axesOf(name)
	stem := p.stem()
	if name != "" {
		stem += "_" + name
	}
	for row := range down.tiles {
		for column := range across.tiles {
			t := tile{path: stem + extension}
			if p.IsTiled() && p.engine.southFirst {
				t.path = fmt.Sprintf("%s_%d_%d%s", stem, column, down.tiles-1-row, extension)
			} else if p.IsTiled() {
				t.path = fmt.Sprintf("%s_x%d_y%d%s", stem, column, row, extension)
			}
			t.x, t.width = across.tile(column)
			t.y, t.height = down.tile(row)
			tiles = append(tiles, t)
		}
	}
	return tiles
}

func (p *Plan) heightTiles() []tile { return p.tiles("", filepath.Ext(p.Path)) }

func (p *Plan) axesOf(name string) (across, down axis) {
	if name == splatMap && p.engine.evenSplat {
		return p.across.thinned(), p.down.thinned()
	}
	return p.across, p.down
}

// holdsUnits reports whether a map is written as the heights are, in floats. Engines want masks from black to white.
func (p *Plan) holdsUnits(name string) bool {
	return p.For == "" && !p.IsMesh() && !p.IsInteger() && !slices.Contains([]string{normalMap, colourMap, splatMap}, name)
}

// mapTiles has a list for each of a map's pictures. Only weights can have several.
func (p *Plan) mapTiles(name string) (pictures [][]tile) {
	switch {
	case name == splatMap && p.engine.layered:
		for _, material := range relief.Materials(p.palette()) {
			pictures = append(pictures, p.tiles(name+"_"+material, ".png"))
		}
		return pictures
	case p.holdsUnits(name):
		return [][]tile{p.tiles(name, filepath.Ext(p.Path))}
	}
	return [][]tile{p.tiles(name, ".png")}
}

// valuesPath is "" without an engine.
func (p *Plan) valuesPath() string {
	if p.For == "" {
		return ""
	}
	return valuesPathOf(p.stem(), p.For)
}

func valuesPathOf(stem, engine string) string { return stem + "_" + engine + ".txt" }

// Files names all that Write makes.
func (p *Plan) Files() (paths []string) {
	tiles := slices.Concat(p.heightTiles(), p.batchTiles())
	for _, name := range p.Maps {
		tiles = append(tiles, slices.Concat(p.mapTiles(name)...)...)
	}
	for _, t := range tiles {
		paths = append(paths, t.path)
		if format, _ := heightmap.FormatOf(t.path); format.Headerless {
			paths = append(paths, heightmap.SidecarOf(t.path))
		}
	}
	paths = append(paths, p.UnrealHeaders()...)
	if p.For != "" {
		paths = append(paths, p.valuesPath())
	}
	return paths
}

// Taken names those of Files that exist.
func (p *Plan) Taken() []string {
	return slices.DeleteFunc(p.Files(), func(path string) bool { return !exists(path) })
}
