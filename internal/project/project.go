// Package project reads and writes .gully files, and keeps unsaved work for recovery.
// docs/developers/formats.md describes the format.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const Extension = ".gully"

// Project is all of an artist's work on one terrain. Nothing that it points to may change once it has been written.
type Project struct {
	Takes     []Take // at least one
	Current   int    // an index of Takes
	Bookmarks []Bookmark
	Built     bool          // whether the editor showed a build, so that Export wrote the output size
	Terrain   *sim.Snapshot // the preview on the screen, with its layers; may be nil
	Exact     bool          // whether Terrain is the playhead's; false if it was still being recomputed
	Backend   string        // that made Terrain: "cpu" or "gpu"
	View      *render.View  // may be nil; an invalid one is dropped, so that it cannot stop a save
	Outdated  bool          // whether Terrain predates a correction to the erosion, so that a replay may differ
}

// Take is one path through the erosion.
type Take struct {
	Name       string
	Checkpoint *sim.Checkpoint // the recipe, edits and playhead, at the preview's size, with no terrain
	Size       string          // terrain.size of the output: a number or "auto"
	Preview    int             // the cells along the longer side that were chosen for the preview
	Base       *sim.Recipe     // what resets return to; nil is read back as the Moment's recipe
}

// Bookmark is a take as it was at one moment, under a name of its own.
type Bookmark struct {
	Take
	Terrain *sim.Snapshot // for the wipe; may be nil
}

// AllTakes lists the takes, and then those of the bookmarks.
func (p *Project) AllTakes() []Take {
	takes := slices.Clone(p.Takes)
	for _, bookmark := range p.Bookmarks {
		takes = append(takes, bookmark.Take)
	}
	return takes
}

// Is reports whether a file is a project by its name.
func Is(path string) bool { return strings.EqualFold(filepath.Ext(path), Extension) }
