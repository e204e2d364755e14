package document

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/job"
)

// Replay says how much of the present take a timelapse shows, and how finely.
type Replay struct {
	OutputSize bool // and not the preview's
	ToTheEnd   bool // of the run, if the take has not got that far. One that has not begun always runs to it
}

// Filming is a timelapse that is being made in the background.
type Filming struct {
	Doing         string
	Number, Count int // of the frame
	Waiting       int // other timelapses
}

// Film replays the present take from its start into a timelapse, on an engine of its own. Later edits do not reach it.
// The film's folder gets a new name if it is taken, and its movies go into it.
func (d *Document) Film(film export.TimelapseOptions, replay Replay) {
	d.try(func(s *session) error { return s.film(film, replay) })
}

// Filming reports the timelapse that is under way, if there is one.
func (d *Document) Filming() (Filming, bool) {
	filming, count := d.timelapses.tasks.status()
	filming.Waiting = count - 1
	return filming, count > 0
}

// CancelFilm gives up the timelapse that is under way, and leaves nothing of it.
func (d *Document) CancelFilm() { d.timelapses.tasks.cancel(1) }

func (s *session) film(film export.TimelapseOptions, replay Replay) (err error) {
	if err := checkStages(s.recipe()); err != nil {
		return err
	}
	take := s.moment()
	end := take.Timeline().End
	if end == 0 || end < 1 && replay.ToTheEnd {
		end = 1
	}
	if sizes := s.work.Take.Sizes; replay.OutputSize && sizes.Reduced() {
		if err := s.checkMemory(s.work.Take.Input, sizes.Output()); err != nil {
			return err
		}
		if take, err = take.At(end).Resized(sizes.Output()); err != nil {
			return err
		}
		// A build folds extra passes into its run, and its levels have other shares of the progress.
		if end < 1 {
			end = take.Progress()
		} else {
			end = 1
		}
	}
	frames, folder, err := beginTimelapse(film, &s.work.Take)
	if err != nil {
		return err
	}
	s.user.say("making a timelapse in " + folder)
	options := s.preview.options
	queue := &s.doc.timelapses
	queue.add(queue.untilClose, frames, folder, func(ctx context.Context, report frameReport) error {
		return job.Film(ctx, frames, options, take, end, func(number int) { report("eroding", number, film.Count) })
	})
	return nil
}

// beginTimelapse gives a film of a take a new folder, with its movies inside.
func beginTimelapse(film export.TimelapseOptions, take *history.Take) (_ *export.Timelapse, folder string, _ error) {
	film.Folder = atomicfile.FreeName(film.Folder)
	film.Low, film.High = take.Low, take.High
	for _, movie := range []*string{&film.GIF, &film.MP4} {
		if *movie != "" {
			*movie = filepath.Join(film.Folder, filepath.Base(*movie))
		}
	}
	if err := film.Probe(); err != nil {
		return nil, "", err
	}
	frames, err := export.NewTimelapse(film)
	return frames, film.Folder, err
}

// timelapseQueue makes timelapses one after another. They can take minutes, so neither the loop nor a save waits.
type timelapseQueue struct {
	user  messenger
	order sequence
	tasks tasks[Filming]

	untilClose context.Context // for a timelapse that can be made again, and so is not worth waiting for
	giveUp     context.CancelFunc
}

type frameReport = func(doing string, number, count int)

// add has gather, which may be nil, add the frames. Then it writes them, and tells the user how that went.
func (q *timelapseQueue) add(ctx context.Context, frames *export.Timelapse, folder string,
	gather func(context.Context, frameReport) error) {
	q.tasks.add(ctx, &q.order, func(ctx context.Context, progress func(Filming), done func()) {
		defer done()
		report := func(doing string, number, count int) {
			progress(Filming{Doing: doing, Number: number, Count: count})
		}
		var news []string
		var err error
		if gather != nil {
			err = gather(ctx, report)
		}
		if err == nil {
			news, err = frames.Finish(ctx, nil, report)
		}
		frames.Close()
		if len(news) > 0 {
			inFolder := folder + string(filepath.Separator)
			q.user.say("Saved " + strings.ReplaceAll(strings.Join(news, "; "), inFolder, ""))
		}
		if errors.Is(err, context.Canceled) {
			q.user.say("the timelapse was cancelled")
		} else {
			q.user.failed(err)
		}
	})
}

func (q *timelapseQueue) close() {
	q.giveUp()
	q.order.wait()
}
