package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// timelapse is how erode films its run.
type timelapse struct {
	command *cobra.Command
	film    export.Film
	failure error // of a film that was made in part, which must not cost the run's result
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

// files names the movies, unless they go into a folder for the frames that is yet to be made.
func (t *timelapse) files() (paths []string) {
	_, missing := os.Stat(t.film.Folder)
	for _, path := range []string{t.film.GIF, t.film.MP4} {
		if t.film.Folder == "" || missing == nil || filepath.Dir(path) != filepath.Clean(t.film.Folder) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *timelapse) filmOf(shot export.Shot) export.Film {
	film := t.film
	film.Shot = shot
	film.TopDown = film.TopDown && !film.Turntable
	return film
}

// check finds what would stop the filming, before any work is done.
func (t *timelapse) check(p *picture) error {
	changed := t.command.Flags().Changed
	for _, name := range []string{"frame-count", "turntable"} {
		if !t.wanted() && changed(name) {
			return usagef("--%s needs a timelapse; add --frames DIR, --gif FILE or --mp4 FILE", name)
		}
	}
	switch count, rate := export.CheckCount(t.film.Count), export.CheckRate(t.film.Rate, t.film.GIF != ""); {
	case changed("fps") && !t.hasMovie():
		return usagef("--fps needs a movie; add --gif FILE or --mp4 FILE")
	case !t.wanted():
		return nil
	case count != nil:
		return usagef("--frame-count: %w", count)
	case rate != nil:
		return usagef("--fps: %w", rate)
	case t.film.Turntable && p.TopDown && changed("view"):
		return usagef("--turntable needs the 3D view; leave out --view top")
	}
	if err := p.check(); err != nil {
		return err
	}
	film := t.filmOf(p.Shot)
	if err := film.Check(); err != nil {
		return usage(err)
	}
	return film.Probe()
}

// record takes an engine from the start of its run to the progress end, and writes the timelapse.
func (t *timelapse) record(engine *sim.Engine, end float64, bar *bar, shot export.Shot, span *heightmap.Range) error {
	frames, err := export.NewTimelapse(t.filmOf(shot))
	if err != nil {
		return err
	}
	defer frames.Close()
	if err := frames.Follow(engine, end, func(until float64) error { return bar.advance(engine, until) }); err != nil {
		return err
	}
	var news []string
	news, t.failure = frames.Finish(t.command.Context(), span, bar.frameReporter())
	bar.close()
	for _, line := range news {
		note(t.command, "wrote "+line)
	}
	return t.command.Context().Err()
}

// frameReporter starts the bar afresh for each pass over the frames.
func (b *bar) frameReporter() func(doing string, number, count int) {
	return func(doing string, number, count int) {
		if b.shown == nil {
			return
		}
		if number == 1 {
			b.shown.Reset()
			b.shown.Describe(doing)
		}
		_ = b.shown.Set((number - 1) * barSteps / count) // a lost terminal is no reason to stop
	}
}
