package project

import (
	"fmt"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/internal/memory"
)

// The limits that docs/developers/formats.md states. They may rise, but never fall.
const (
	maxTakes         = 10000 // with the bookmarks
	maxManifestBytes = 16 << 20
	maxTextBytes     = 4 << 30 // of all takes' logs and recipes
	maxValues        = 1 << 32 // of all grids

	// Each take is checked on its own, so one that shares its log or its source takes time but hardly any room in the
	// file. These keep a small file from taking minutes to open. Logs deflate to a twentieth at best, and real heights
	// to half a byte.
	freeTextBytes, textPerByte = 64 << 20, 50
	freeCells, cellsPerByte    = 1 << 30, 1000

	// These are the lengths of text that take as much time and memory as one stage, and as one object or named mask.
	stageBytes, objectBytes = 4 << 10, 1 << 10
)

type limitError string

func (e limitError) Error() string {
	return "a project holds at most " + string(e) + ", and this has more; delete some takes or bookmarks"
}

var errTooManyTakes = limitError(fmt.Sprintf("%d takes and bookmarks", maxTakes))

// cost is what opening a project takes.
type cost struct {
	text            int64 // bytes of logs and recipes, counted for each take
	cells           int64 // of images and terrains, counted for each take
	values, largest int64 // of all grids, and of one
}

// cost adds up what opening the project takes, and refuses values that are out of range.
// entryBytes gives the unpacked length of an entry.
func (m *manifest) cost(entryBytes func(name string) uint64) (c cost, err error) {
	switch {
	case m.Current < 0 || m.Current >= len(m.Takes):
		return c, fmt.Errorf("take %d of %d is the current one", m.Current+1, len(m.Takes))
	case len(m.Takes)+len(m.Bookmarks) > maxTakes:
		return c, errTooManyTakes
	}
	grids := m.Terrain.grids()
	for _, take := range m.allTakes() {
		log, base := entryBytes(take.Log), entryBytes(take.Base)
		switch {
		case take.Preview < grid.MinSide || take.Preview > grid.MaxSide:
			return c, fmt.Errorf("%.60q has a preview of %d cells", take.Name, take.Preview)
		case log > limits.LogBytes || base > limits.RecipeBytes:
			return c, limitError(fmt.Sprintf("%d MiB of edits or %d MiB of recipe in a take",
				limits.LogBytes>>20, limits.RecipeBytes>>20))
		}
		c.text += int64(log + base)
		grids = append(grids, take.grids()...)
	}
	seen := map[gridRecord]bool{}
	for _, stored := range grids {
		if min(stored.Width, stored.Height) < 1 || max(stored.Width, stored.Height) > grid.MaxSide {
			return c, fmt.Errorf("a grid has %dx%d cells", stored.Width, stored.Height)
		}
		cells := int64(stored.Width) * int64(stored.Height)
		// A missing entry gets its own message.
		if bytes := entryBytes(stored.Grid); bytes != 0 && bytes != uint64(valueBytes*cells) {
			return c, fmt.Errorf("its part %.60q is not the size of %dx%d cells",
				stored.Grid, stored.Width, stored.Height)
		}
		c.cells += cells
		if !seen[stored] {
			seen[stored] = true
			c.values += cells
			c.largest = max(c.largest, cells)
		}
	}
	return c, nil
}

// addStages counts a take's stages, objects and named masks, which the manifest does not list.
func (c *cost) addStages(t Take) {
	recipe := t.Checkpoint.Recipe()
	c.text += objectBytes * int64(len(recipe.Objects())+len(recipe.NamedMasks()))
	for _, section := range recipe.Sections() {
		if section.Stage {
			c.text += stageBytes
		}
	}
}

// check reports the limit that a file of that many bytes is beyond.
func (c cost) check(fileBytes int64) error {
	text := min(freeTextBytes+textPerByte*fileBytes, maxTextBytes)
	cells := freeCells + cellsPerByte*fileBytes
	switch {
	case c.values > maxValues:
		return limitError(fmt.Sprintf("%d GiB of grids", valueBytes*maxValues>>30))
	case c.text > text:
		return limitError(fmt.Sprintf("%s of edits and stages in a file of this size", memory.FormatBytes(text)))
	case c.cells > cells:
		return limitError(fmt.Sprintf("%d million cells over all takes in a file of this size", cells/1e6))
	}
	return nil
}

// checkMemory refuses a project that needs more than the available bytes. 0 means that those are not known.
func (c cost) checkMemory(available int64) error {
	const perTextByte = 8 // the most bytes of memory that one byte of a log can become
	// A grid is copied as it grows.
	if need := valueBytes*(c.values+c.largest) + perTextByte*c.text; available > 0 && need > available {
		return fmt.Errorf("the project needs about %s of memory to open, and %s is available; close other programs",
			memory.FormatBytes(need), memory.FormatBytes(available))
	}
	return nil
}
