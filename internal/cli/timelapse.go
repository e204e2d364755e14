package cli

import (
	"cmp"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/job"
)

type timelapse struct {
	command *cobra.Command
	film    export.TimelapseOptions

	mutex  sync.Mutex        // as an interrupt can leave the run's goroutine behind, and call close from another
	frames *export.Timelapse // nil before record and after close
}

func addTimelapseFlags(c *cobra.Command) *timelapse {
	t := &timelapse{command: c}
	flags := c.Flags()
	flags.StringVar(&t.film.Folder, "frames", "", "write a timelapse into `DIR`, as numbered heights and pictures")
	flags.StringVar(&t.film.GIF, "gif", "", "write a timelapse to `FILE.gif`")
	flags.StringVar(&t.film.MP4, "mp4", "", "write a timelapse to `FILE.mp4`, with ffmpeg")
	flags.IntVar(&t.film.Count, "frame-count", export.DefaultFrames,
		"give the timelapse `N` evenly spaced frames; the last is the result")
	flags.IntVar(&t.film.Rate, "fps", export.DefaultRate, "play the GIF and the MP4 at `N` frames a second")
	flags.BoolVar(&t.film.Turntable, "turntable", false, "take the timelapse's camera once round the terrain, in 3D")
	topic(c, "Timelapse")
	return t
}

func (t *timelapse) wanted() bool { return t.film.Folder != "" || t.hasMovie() }

func (t *timelapse) hasMovie() bool { return t.film.GIF != "" || t.film.MP4 != "" }

func (t *timelapse) filmOf(shot export.PictureOptions) export.TimelapseOptions {
	film := t.film
	film.PictureOptions = shot
	film.TopDown = film.TopDown && !film.Turntable
	return film
}

// check finds what would stop the filming, before any work is done. The shot has been checked already.
func (t *timelapse) check(shot export.PictureOptions) error {
	changed := t.command.Flags().Changed
	countErr := export.CheckCount(t.film.Count)
	rateErr := export.CheckRate(t.film.Rate, t.film.GIF != "")
	switch {
	case changed("fps") && !t.hasMovie():
		return job.Usagef("--fps needs a movie; add --gif FILE or --mp4 FILE")
	case !t.wanted():
		const why = "needs a timelapse; add --frames DIR, --gif FILE or --mp4 FILE"
		return refuse(t.command, why, "frame-count", "turntable")
	case countErr != nil:
		return job.Usagef("--frame-count: %w", countErr)
	case rateErr != nil:
		return job.Usagef("--fps: %w", rateErr)
	case t.film.Turntable && shot.TopDown && changed("view"):
		return job.Usagef("--turntable needs the 3D view; leave out --view top")
	}
	film := t.filmOf(shot)
	if err := film.Check(); err != nil {
		return job.Usage(err)
	}
	return film.Probe()
}

// record takes a job from its start to its end, and gathers the frames.
func (t *timelapse) record(j *job.Job, shot export.PictureOptions) (err error) {
	ctx := t.command.Context()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if t.frames, err = export.NewTimelapse(t.filmOf(shot)); err != nil {
		return err
	}
	return t.frames.Follow(j.Run.Engine, j.End, func(until float64) error {
		t.mutex.Unlock() // close must not wait for a long step
		err := j.Run.Advance(ctx, until)
		t.mutex.Lock()
		return cmp.Or(err, ctx.Err())
	})
}

// close removes the frames that write has not put in place. While record runs, the command's context must end first.
func (t *timelapse) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.frames != nil {
		t.frames.Close()
		t.frames = nil
	}
}

// write writes what record has gathered. span is the range of the height frames, or nil for their own.
func (t *timelapse) write(span *grid.Range) error {
	if !t.wanted() {
		return nil
	}
	bar := newBar(t.command)
	news, err := t.frames.Finish(t.command.Context(), span, bar.showFrame)
	t.close()
	bar.clear()
	for _, line := range news {
		note(t.command, "wrote "+line)
	}
	return err
}
