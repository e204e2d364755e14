package cli

import (
	"cmp"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
)

// timelapse is how erode films its run.
type timelapse struct {
	command *cobra.Command
	film    export.Film

	// An interrupt may leave the run's goroutine behind, and close the frames from another.
	mutex  sync.Mutex
	frames *export.Timelapse // nil unless they are being gathered
}

func addTimelapseFlags(c *cobra.Command) *timelapse {
	t, flags := &timelapse{command: c}, c.Flags()
	flags.StringVar(&t.film.Folder, "frames", "", "write a timelapse into `DIR`, as numbered heights and pictures")
	flags.StringVar(&t.film.GIF, "gif", "", "write a timelapse to `FILE.gif`")
	flags.StringVar(&t.film.MP4, "mp4", "", "write a timelapse to `FILE.mp4`, with ffmpeg")
	flags.IntVar(&t.film.Count, "frame-count", export.DefaultFrames, "give the timelapse `N` evenly spaced frames; the last is the result")
	flags.IntVar(&t.film.Rate, "fps", export.DefaultRate, "play the GIF and the MP4 at `N` frames a second")
	flags.BoolVar(&t.film.Turntable, "turntable", false, "take the timelapse's camera once round the terrain, in 3D")
	topic(c, "Timelapse")
	return t
}

func (t *timelapse) wanted() bool { return t.film.Folder != "" || t.hasMovie() }

func (t *timelapse) hasMovie() bool { return t.film.GIF != "" || t.film.MP4 != "" }

func (t *timelapse) filmOf(shot export.Shot) export.Film {
	film := t.film
	film.Shot = shot
	film.TopDown = film.TopDown && !film.Turntable
	return film
}

// check finds what would stop the filming of a picture that has passed its own, before any work is done.
func (t *timelapse) check(p *picture) error {
	changed := t.command.Flags().Changed
	switch count, rate := export.CheckCount(t.film.Count), export.CheckRate(t.film.Rate, t.film.GIF != ""); {
	case changed("fps") && !t.hasMovie():
		return usagef("--fps needs a movie; add --gif FILE or --mp4 FILE")
	case !t.wanted():
		return refuse(t.command, "needs a timelapse; add --frames DIR, --gif FILE or --mp4 FILE", "frame-count", "turntable")
	case count != nil:
		return usagef("--frame-count: %w", count)
	case rate != nil:
		return usagef("--fps: %w", rate)
	case t.film.Turntable && p.TopDown && changed("view"):
		return usagef("--turntable needs the 3D view; leave out --view top")
	}
	film := t.filmOf(p.Shot)
	if err := film.Check(); err != nil {
		return usage(err)
	}
	return film.Probe()
}

// record takes a run from its start to its end, and gathers the frames.
func (t *timelapse) record(run *erosion, shot export.Shot) (err error) {
	ctx := t.command.Context()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if t.frames, err = export.NewTimelapse(t.filmOf(shot)); err != nil {
		return err
	}
	advance := func(until float64) error {
		t.mutex.Unlock()
		defer t.mutex.Lock()
		return run.bar.advance(run.Engine, until)
	}
	return t.frames.Follow(run.Engine, run.end(), func(until float64) error { return cmp.Or(advance(until), ctx.Err()) })
}

// finish writes what record has gathered. span is the range of the height frames, or nil for their own.
func (t *timelapse) finish(span *grid.Range) error {
	if t.frames == nil {
		return nil
	}
	defer t.close()
	bar := newBar(t.command, "")
	news, err := t.frames.Finish(t.command.Context(), span, bar.showFrame)
	bar.close()
	for _, line := range news {
		note(t.command, "wrote "+line)
	}
	return err
}

// close clears away the frames that finish has not put in place.
func (t *timelapse) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.frames != nil {
		t.frames.Close()
		t.frames = nil
	}
}
