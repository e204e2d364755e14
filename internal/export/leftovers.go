package export

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/relief"
	"github.com/gully/gully/render"
)

// leftovers are the files of an earlier output that a new one does not write over, and that would pass for a part of it.
type leftovers struct {
	spare   func(path string) bool // may be nil
	written map[string]bool        // the files of the new output
	removed []string
	kept    []string // as they are an input, or not Gully's to remove
}

func newLeftovers(files []string, spare func(string) bool) *leftovers {
	l := &leftovers{spare: spare, written: map[string]bool{}}
	for _, path := range files {
		l.written[path] = true
	}
	return l
}

// add takes a file with its sidecar, if it exists and has the content that its name promises. Links and read-only files are the user's doing, and stay.
func (l *leftovers) add(path string, want content) {
	info, err := os.Lstat(path)
	if err != nil || l.written[path] {
		return
	}
	if !info.Mode().IsRegular() || info.Mode()&0o222 == 0 || l.spare != nil && l.spare(path) || contentOf(path) != want {
		l.kept = append(l.kept, path)
		return
	}
	l.removed = append(l.removed, path)
	if sidecarOf(path) != nil {
		l.add(heightmap.SidecarOf(path), ownOther)
	}
}

func (l *leftovers) remarks() (remarks []string) {
	if len(l.removed) > 0 {
		remarks = append(remarks, "removed what an earlier run left: "+someOf(l.removed))
	}
	if len(l.kept) > 0 {
		remarks = append(remarks, "kept what is not Gully's to remove, and is no part of this output: "+someOf(l.kept))
	}
	return remarks
}

func someOf(paths []string) string {
	if len(paths) == 1 {
		return filepath.Base(paths[0])
	}
	return fmt.Sprintf("%s and %d more", filepath.Base(paths[0]), len(paths)-1)
}

// namesIn takes a folder as filepath.Split gives it. One that cannot be read has nothing to remove.
func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder + ".")
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Leftovers names the files of an earlier export that Write removes.
func (p *Plan) Leftovers() []string { return p.leftovers().removed }

// leftovers of tiles are all of the earlier set in the same format. A single file and a set of tiles may both be wanted, and their
// names differ, so neither removes the other. Nor does a single file remove the maps that it was not asked for.
func (p *Plan) leftovers() *leftovers {
	l := newLeftovers(p.Files(), p.Spare)
	if p.Tiles != (Tiles{}) {
		p.findOldTiles(l)
		p.findOldBatch(l)
		p.findOldValues(l)
	}
	if p.IsTiled() {
		return l
	}
	p.findOldHeader(l, p.Path)
	if p.engine.layered && slices.Contains(p.Maps, splatMap) { // another palette's layer would spoil the sum of the weights
		for _, name := range layerNames() {
			l.add(p.stem()+"_"+name+".png", ownOther)
		}
	}
	return l
}

// layerNames are those of the separate weights of all palettes.
func layerNames() (names []string) {
	for _, palette := range render.Palettes() {
		for _, material := range relief.Materials(palette) {
			names = append(names, splatMap+"_"+material)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// tileSuffix matches what follows the stem in the name of a tile: the map, the numbers in either style, and the extension.
var tileSuffix = regexp.MustCompile(`^(_(?:` + strings.Join(slices.Concat(Maps, layerNames()), "|") + `))?(_x\d\d?_y\d\d?|_\d\d?_\d\d?)(\.\w+)$`)

func (p *Plan) findOldTiles(l *leftovers) {
	folder, stem := filepath.Split(p.stem())
	extension := filepath.Ext(p.Path)
	for _, name := range namesIn(folder) {
		suffix, isOfStem := strings.CutPrefix(name, stem)
		parts := tileSuffix.FindStringSubmatch(suffix)
		if !isOfStem || parts == nil || l.written[folder+name] {
			continue
		}
		isMap, tileStem := parts[1] != "", p.stem()+parts[2]
		switch {
		case !strings.HasPrefix(parts[2], "_x") && !isUnityTile(tileStem, extension):
		case !isMap && parts[3] == extension:
			l.add(folder+name, ownHeights)
			if slices.Contains(l.removed, folder+name) {
				p.findOldHeader(l, folder+name)
			}
		case isMap && parts[3] == ".png":
			if !hasOtherHeights(tileStem, extension) {
				l.add(folder+name, ownOther)
			}
		case isMap && parts[3] == extension:
			l.add(folder+name, ownOther)
		}
	}
	if p.IsTiled() {
		for _, t := range p.heightTiles() {
			p.findOldHeader(l, t.path)
		}
	}
}

// isUnityTile tells a tile from a whole terrain whose name ends in two numbers, such as a size and a seed. That has values of its own.
func isUnityTile(tileStem, extension string) bool {
	s := sidecarOf(tileStem + extension)
	return s != nil && s.SouthFirst && !exists(valuesPathOf(tileStem, "unity"))
}

// hasOtherHeights reports whether a tile is there in another format, to which a picture of it may belong.
func hasOtherHeights(tileStem, extension string) bool {
	return slices.ContainsFunc(append([]string{".tiff"}, Extensions...), func(other string) bool {
		return !strings.EqualFold(other, extension) && exists(tileStem+other)
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// findOldHeader finds the one that would tell Unreal the size of the earlier heights.
func (p *Plan) findOldHeader(l *leftovers, heights string) {
	if path := unrealHeaderOf(heights); p.extension() == ".r16" && parseSidecar(headOf(path)) != nil {
		l.add(path, ownOther)
	}
}

var batchSuffix = regexp.MustCompile(`^_\d\d_\d\d\.raw$`)

func (p *Plan) findOldBatch(l *leftovers) {
	if p.extension() != ".raw" {
		return
	}
	folder := p.batchFolder() + string(filepath.Separator)
	for _, name := range namesIn(folder) {
		if suffix, isOfStem := strings.CutPrefix(name, filepath.Base(p.stem())); isOfStem && batchSuffix.MatchString(suffix) {
			l.add(folder+name, ownOther)
		}
	}
}

// findOldValues finds those for another engine, if they list tiles in this format.
func (p *Plan) findOldValues(l *leftovers) {
	firstTile := regexp.MustCompile(`^(_x0_y0|_0_\d+)` + regexp.QuoteMeta(filepath.Ext(p.Path)) + " to ")
	for _, name := range Engines() {
		path := valuesPathOf(p.stem(), name)
		if _, files, found := bytes.Cut(headOf(path), []byte("\nFiles\n\n"+filepath.Base(p.stem()))); found && firstTile.Match(files) {
			l.add(path, ownOther)
		}
	}
}

var frameFile = regexp.MustCompile(`^(` + heightFrame + `|` + reliefFrame + `)_\d{4}\.png$`)

// leftovers of a film are the frames with higher numbers.
func (f Film) leftovers() *leftovers {
	l := newLeftovers(f.Files(), f.Spare)
	for _, name := range namesIn(f.Folder + string(filepath.Separator)) {
		switch parts := frameFile.FindStringSubmatch(name); {
		case parts == nil:
		case parts[1] == heightFrame:
			l.add(filepath.Join(f.Folder, name), ownHeights)
		default:
			l.add(filepath.Join(f.Folder, name), ownOther)
		}
	}
	return l
}
