package job

import (
	"context"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/sim"
)

// Film replays a take from its start to the progress end, on an engine of its own, and adds all the timelapse's
// frames. onFrame hears the number of each before it is eroded.
func Film(ctx context.Context, frames *export.Timelapse, options sim.Options, take *sim.Checkpoint, end float64,
	onFrame func(number int)) error {
	onFrame(1)
	run, err := restoreRun(ctx, options, take.At(0))
	if err != nil {
		return err
	}
	defer run.Engine.Close()
	number := 0
	return frames.Follow(run.Engine, end, func(until float64) error {
		number++
		onFrame(number)
		return run.Advance(ctx, until)
	})
}
