package job

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim"
)

// Plan is what a build would need.
type Plan struct {
	Size          string // as it was asked for
	Width, Height int
	Bytes         int64 // of memory, with strokes and every layer
	Available     int64 // bytes; 0 if the system does not say
	Err           error // why it cannot be built
}

// Plan works out a build at a size, which is a number or "auto". take has the strokes, and may be nil.
func (in Input) Plan(size string, take *sim.Checkpoint, available int64) *Plan {
	var forecast sim.Forecast
	in, err := in.WithSize(size)
	if err == nil {
		forecast, err = in.Forecast()
	}
	p := &Plan{Size: size, Width: forecast.Width, Height: forecast.Height, Available: available, Err: err}
	if err != nil {
		return p
	}
	p.Bytes = runBytes(forecast, len(sim.Layers()), take)
	if available > 0 && p.Bytes > available {
		p.Err = fmt.Errorf("a run of %d × %d cells needs %s; choose a smaller size, or %s",
			p.Width, p.Height, p.Memory(), memory.Remedy())
	}
	return p
}

// Tight reports whether the build may run short of memory.
func (p *Plan) Tight() bool {
	const share = 0.7 // a forecast is rough, and the viewport needs memory too
	return p.Available > 0 && float64(p.Bytes) > share*float64(p.Available)
}

// Memory gives the need and the supply in words.
func (p *Plan) Memory() string { return describeMemory(p.Bytes, p.Available) }

func describeMemory(need, available int64) string {
	text := "about " + memory.FormatBytes(need) + " of memory"
	if available != 0 {
		text += ", and " + memory.FormatBytes(available) + " is available"
	}
	return text
}

// runBytes is the most that a run takes, with a snapshot of that many layers and the strokes of take, which may be nil.
func runBytes(f sim.Forecast, layers int, take *sim.Checkpoint) int64 {
	const strokeBytes = 36 // for each cell; see sim.Foresee
	if take == nil || !HasStrokes(take) {
		return f.Bytes(layers)
	}
	return f.Bytes(layers) + strokeBytes*int64(f.Width)*int64(f.Height)
}

func HasStrokes(take *sim.Checkpoint) bool {
	return slices.ContainsFunc(take.Timeline().Edits, func(edit sim.Edit) bool { return edit.Stroke != nil })
}

// PaintedMasks names the masks and the materials that a take has strokes on.
func PaintedMasks(take *sim.Checkpoint) (names []string) {
	for _, edit := range take.Timeline().Edits {
		if edit.Stroke != nil && edit.Stroke.Name != "" && !slices.Contains(names, edit.Stroke.Name) {
			names = append(names, edit.Stroke.Name)
		}
	}
	return names
}

// CheckExportMemory refuses an export that needs more than is available; 0 is no limit.
// hasSnapshot says that the terrain and its layers are in memory already.
func CheckExportMemory(plan *export.Plan, shape export.Shape, hasSnapshot bool, available int64) error {
	const valueBytes = 4
	need := plan.Bytes()
	if hasSnapshot {
		need -= valueBytes * int64(2+plan.LayerCount()) * int64(shape.Width) * int64(shape.Height)
	}
	if available > 0 && need > available {
		return fmt.Errorf("the export needs %s; choose fewer maps or triangles or a smaller size, or %s",
			describeMemory(need, available), memory.Remedy())
	}
	return nil
}

// claimMemory refuses a Spec that needs more bytes than are available. A large one leaves no room for garbage.
func claimMemory(f sim.Forecast, bytes int64) error {
	const large = 150 << 20
	if err := memory.CheckBytes(int64(f.Width), int64(f.Height), bytes); err != nil {
		return err
	}
	if bytes > large {
		memory.CollectEagerly()
	}
	return nil
}
