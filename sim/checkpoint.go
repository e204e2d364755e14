package sim

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/run"
)

// Checkpoint is a moment of a run, whole: going on from it gives the same bits as if the run had never stopped.
// It knows its take, which is the run with all its edits, later ones included. It never changes, and any engine
// can restore it. It comes from an engine or from [ParseLog]: the zero value is of no use.
type Checkpoint struct {
	moment history.Moment
	saved  *run.Saved // nil if the moment has to be replayed
}

func (c *Checkpoint) isNone() bool { return c == nil || c.moment.Take.Origin == nil }

// Recipe returns the recipe with the values that are in force at the checkpoint.
func (c *Checkpoint) Recipe() *Recipe { return (*Recipe)(c.moment.Recipe) }

// Source returns the heights that the take starts from, or nil for noise.
func (c *Checkpoint) Source() *Heightmap { return (*Heightmap)(c.moment.Take.Origin.Source) }

// Masks returns the images that the take starts with.
func (c *Checkpoint) Masks() []Mask { return convertAll(c.moment.Take.Origin.Masks, publicMask) }

// SeaLevel is in metres, and -Inf if the recipe has no sea.
func (c *Checkpoint) SeaLevel() float64 { return c.moment.Take.Origin.Ground.Sea() }

// Bytes is the most memory that Thin would give up. Some of it may be shared with other checkpoints.
func (c *Checkpoint) Bytes() int {
	if c.saved == nil {
		return 0
	}
	return c.saved.Bytes()
}

// Thin returns the same moment without its copy of the terrain. Restoring that replays the run with its edits.
func (c *Checkpoint) Thin() *Checkpoint { return &Checkpoint{moment: c.moment} }

// Revised returns the same point of a take that starts from another recipe, source or masks. It is thin.
//
// A value that differs from [Checkpoint.Recipe] holds from the start, in place of the changes that were made to it on
// the way. Strokes stay. If the stages or the levels are others, every value holds from the start, and strokes keep
// their progress. Strokes on a named mask that has been removed do nothing, and go when another mask gets its name.
// Strokes on a named mask that the erosion uses move to the start, so that every stage sees them.
func (c *Checkpoint) Revised(recipe *Recipe, source *Heightmap, masks ...Mask) (*Checkpoint, error) {
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: c.moment.Revised(o)}, nil
}

// Renamed returns the same point of the take with another name for an object or a named mask, in the recipe and in the
// strokes. It is thin. masks are all the images, named as the new recipe names them. Without any it keeps its own.
func (c *Checkpoint) Renamed(name, other string, masks ...Mask) (*Checkpoint, error) {
	m, err := c.moment.Renamed(name, other, convertAll(masks, Mask.inner))
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: m}, nil
}

// WithPaintOf returns the same point of the take with each stroke on one named mask made on another too, as a copy from
// [Recipe.Duplicate] needs. It is thin.
func (c *Checkpoint) WithPaintOf(name, other string) (*Checkpoint, error) {
	m, err := c.moment.WithPaintOf(name, other)
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: m}, nil
}

// Restarted returns the start of a take that has the checkpoint's values from the first step on,
// and the strokes made so far on its uneroded ground.
func (c *Checkpoint) Restarted() *Checkpoint { return &Checkpoint{moment: c.moment.Restarted()} }

// Unpainted returns the same point of the take without the strokes of one of [Tools], or of all if tool is "".
// [MaskTool] stands for the strokes on all named masks, and "mask NAME" for those on one. It is thin.
func (c *Checkpoint) Unpainted(tool string) *Checkpoint {
	return &Checkpoint{moment: c.moment.Unpainted(tool)}
}

// Resized returns the checkpoint's take with that many cells along the longer side, as [Engine.Resize] makes it.
// It is thin, and at the same stage and level, or at the end if the take has lost that level.
func (c *Checkpoint) Resized(size int) (*Checkpoint, error) {
	t, err := c.moment.Take.Resized(size)
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: t.At(c.moment.At)}, nil
}

// Log returns the checkpoint and its take as versioned JSON: the recipe, the edits and the playhead,
// but not the source or the masks' images.
func (c *Checkpoint) Log() []byte { return c.moment.Log() }

// ParseLog returns the thin checkpoint that [Checkpoint.Log] has written, given the same source and masks.
func ParseLog(log []byte, source *Heightmap, masks ...Mask) (*Checkpoint, error) {
	m, err := history.ParseLog(log, (*grid.Map)(source), convertAll(masks, Mask.inner))
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: *m}, nil
}
