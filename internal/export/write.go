package export

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/relief"
)

// job is an export that is under way.
type job struct {
	*Plan
	ctx      context.Context
	terrain  Terrain
	ground   grid.Map
	place    raster.Place
	surface  *relief.Surface // nil until a map needs it
	sheet    *sheet
	weights  *sheet // the splat map, if it was painted with the colours
	files    *atomicfile.Set
	receipt  Receipt
	finished func()
}

// Write makes all the files of a request, or none. progress, which may be nil, hears the share of them that is done.
func (r Request) Write(ctx context.Context, t Terrain, progress func(share float64)) (*Receipt, error) {
	p, err := r.Plan(t.Shape())
	if err != nil {
		return nil, err
	}
	j := &job{Plan: p, ctx: ctx, terrain: t, ground: grid.Map(t.Heightmap()), files: atomicfile.NewSet(ctx)}
	defer j.files.Discard()
	atomicfile.Sweep(filepath.Dir(p.Path), atomicfile.Abandoned)
	done, count := 0, len(p.Files())
	j.finished = func() {
		done++
		if progress != nil {
			progress(float64(done) / float64(count))
		}
	}
	measures := t.Measures()
	j.ground.CellSize = p.spacing(measures) // so that the record of scale and the slopes are as the engine has them
	j.receipt = Receipt{Remarks: p.Remarks(measures), Values: p.Values(measures), ValuesPath: p.valuesPath()}
	j.locate()
	if err := j.writeHeights(); err != nil {
		return nil, err
	}
	for _, name := range p.Maps {
		if err := j.writeMap(name); err != nil {
			return nil, err
		}
	}
	if err := j.writeUnrealHeaders(); err != nil {
		return nil, err
	}
	if p.For != "" {
		if err := j.addText(p.valuesPath(), j.receipt.instructions(p.engine.title)); err != nil {
			return nil, err
		}
	}
	if err := j.commit(); err != nil {
		return nil, err
	}
	return &j.receipt, nil
}

// commit puts the files in place of the earlier export's.
func (j *job) commit() error {
	old := j.leftovers()
	for _, path := range old.removed {
		j.files.Remove(path)
	}
	if err := j.files.Commit(); err != nil {
		return err
	}
	j.files.Discard()
	if slices.ContainsFunc(old.removed, func(path string) bool { return strings.HasPrefix(path, j.batchFolder()) }) {
		removeEmptyFolder(j.batchFolder())
	}
	j.receipt.note(j.Files())
	j.receipt.Remarks = append(j.receipt.Remarks, old.remarks()...)
	return nil
}

func removeEmptyFolder(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path) // it stays if it has files
	}
}

// locate gives a terrain that is nowhere on the Earth its cell size, with its south-west corner at 0.
func (j *job) locate() {
	cell := j.ground.CellSize
	j.place = raster.Place{North: cell * float64(j.down.samples), CellX: cell, CellY: cell, Metres: 1}
	if place, rescaled := j.terrain.place(); place != nil {
		j.place = *place
	} else if rescaled && j.isTIFF() {
		j.receipt.Remarks = append(j.receipt.Remarks, fmt.Sprintf("the source's georeference is left out, as the terrain no longer has its width of %.6g m; "+
			"leave the width and the cell size automatic to keep it", j.terrain.Source.CellSize*float64(j.terrain.Source.Width)))
	}
}

func (j *job) writeHeights() (err error) {
	m, own := j.ground, rangeOf(j.terrain.Snapshot)
	if !j.across.isPlain() || !j.down.isPlain() {
		m.Width, m.Height = j.across.samples, j.down.samples
		if m.Values, err = fieldOf(m.Values, j.ground.Width).floats(j.ctx, j.across, j.down); err != nil {
			return err
		}
	}
	if j.IsMesh() {
		return j.writeMesh(m)
	}
	span, cells := j.span(own), fmt.Sprintf("%s of %.6g m", j.Layout(), m.CellSize)
	if j.across.stretched || j.down.stretched {
		cells = fmt.Sprintf("%s of %.6g x %.6g m", j.Layout(), j.across.spacing(m.CellSize), j.down.spacing(m.CellSize))
	}
	if sea := j.terrain.SeaLevel(); !math.IsInf(sea, -1) {
		cells += fmt.Sprintf("; sea level %.7g m", sea)
	}
	switch {
	case !j.IsInteger():
		j.describe(j.heightTiles(), cells+"; heights in metres")
	case own.Union(span) != span:
		j.describe(j.heightTiles(), fmt.Sprintf("%s; height range %s m, which cuts off some of the terrain's %s m", cells, span, own))
	default:
		j.describe(j.heightTiles(), fmt.Sprintf("%s; height range %s m", cells, span))
	}
	if err := j.writeGrid(m, j.heightTiles(), heightmap.Options{Span: span}); err != nil {
		return err
	}
	return j.writeBatch(m, span)
}

// writeGrid writes in the heights' format. A map has no cell size, and so gets no label.
func (j *job) writeGrid(whole grid.Map, tiles []tile, options heightmap.Options) error {
	for _, t := range tiles {
		m, place := t.of(whole), j.place
		place.West, place.North = place.West+float64(t.x)*place.CellX, place.North-float64(t.y)*place.CellY
		options.SouthFirst, options.RGB, options.Place = j.engine.southFirst, j.engine.rgb, &place
		if j.across.stretched || j.down.stretched {
			m.CellSize, options.CellLength = j.across.spacing(m.CellSize), j.down.spacing(m.CellSize)
		}
		if err := j.addGrid(t.path, m, options); err != nil {
			return err
		}
	}
	return nil
}

// addGrid writes one file, with a sidecar if it has no header. Another program can change plain samples in
// place and leave all else as it is, so those get a checksum, by which IsOwn tells that.
func (j *job) addGrid(path string, m grid.Map, options heightmap.Options) (err error) {
	format := j.format()
	samples := format
	if j.isTIFF() {
		samples, _ = heightmap.FormatOf(".r32") // which it has after its header
	}
	if samples.Headerless {
		options.Checksum, err = checksumOf(func(w io.Writer) error { return samples.Encode(atomicfile.Stoppable(j.ctx, w), m, options) })
		if err != nil {
			return err
		}
	}
	header := rawHeader{Generator: generator, Width: m.Width, Height: m.Height, Bits: 32, Checksum: options.Checksum}
	if format.Integer {
		header.Bits = 16
	}
	options.Mark = header.text()
	if err := j.add(path, func(w io.Writer) error { return format.Encode(w, m, options) }); err != nil || !format.Headerless {
		return err
	}
	return j.addText(heightmap.SidecarOf(path), options.Label(m)+"\n")
}

func (t tile) of(whole grid.Map) grid.Map {
	m := grid.Map{Width: t.width, Height: t.height, CellSize: whole.CellSize}
	if t.width == whole.Width {
		m.Values = whole.Values[t.y*t.width:][:t.width*t.height]
		return m
	}
	m.Values = make([]float32, 0, t.width*t.height)
	for y := range t.height {
		m.Values = append(m.Values, whole.Values[(t.y+y)*whole.Width+t.x:][:t.width]...)
	}
	return m
}

func (j *job) describe(tiles []tile, meaning string) {
	j.receipt.Entries = append(j.receipt.Entries, Entry{tiles[0].path, tiles[len(tiles)-1].path, meaning})
}

func (j *job) add(path string, fill func(w io.Writer) error) error {
	defer j.finished()
	return j.files.Add(path, fill)
}

func (j *job) addText(path, text string) error {
	return j.add(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
