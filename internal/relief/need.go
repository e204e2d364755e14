package relief

import (
	"context"
	"fmt"

	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim"
)

// bytes is roughly the most memory that the frame takes, with that many texels along the lit map.
// What a driver keeps for a 3D view is counted, as that is main memory on all but discrete GPUs.
func (s *scene) bytes(side int) int64 {
	const (
		ofPixel, ofTexel, ofWetTexel = 4, 14, 12
		ofSurveyCell                 = 70
		ofDriver, ofFramebuffer      = 64 << 20, 8
	)
	area := func(side int) int64 {
		width, height := s.grid(side)
		return int64(width) * int64(height)
	}
	pixels, texels := int64(s.width)*int64(s.height), area(side)
	need := ofPixel*pixels + ofTexel*texels + ofSurveyCell*area(min(s.cells(), side, fullSurvey))
	if s.water != nil {
		need += ofWetTexel*texels + 4*int64(len(s.water))
	}
	if !s.TopDown {
		need += ofDriver + ofFramebuffer*pixels + 4*texels
	}
	if s.isSupersampled() {
		need += 4 * ofFramebuffer * pixels
	}
	return need
}

// isSupersampled reports whether a frame is drawn at twice the size, which smooths the ridge lines.
func (s *scene) isSupersampled() bool {
	return !s.TopDown && !s.Draft && max(s.width, s.height) <= 4096
}

// checkRoom refuses a frame that would not fit in memory. held is the bytes that earlier frames have left for it.
func (s *scene) checkRoom(need, held int64) error {
	if available, fits := memory.Fits(need - held); !fits {
		return fmt.Errorf("a picture of %dx%d pixels needs about %s of memory, and %s is available; ask for a smaller one, or %s",
			s.width, s.height, memory.Amount(need), memory.Amount(available+held), memory.Remedy())
	}
	return nil
}

// CheckRoom refuses a still frame that would not fit in memory, before the work on its terrain is done.
func CheckRoom(snapshot *sim.Snapshot, view View, width, height int) error {
	if err := view.checkFrame(snapshot, width, height); err != nil {
		return err
	}
	s := newScene(context.Background(), snapshot, snapshot.Layer, view, width, height)
	return s.checkRoom(s.bytes(s.texels(0)), 0)
}
