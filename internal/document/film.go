package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/sim"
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

// studio makes timelapses one after another. They can take minutes, so neither the loop nor a save waits for them.
type studio struct {
	mutex  sync.Mutex
	queue  []*filmJob // the first is under way
	latest Filming
	jobs   sync.WaitGroup
}

type filmJob struct {
	live   bool // whether its frames could not be had again
	cancel context.CancelFunc
	over   chan struct{}
}

// filmWork returns news of what it has written, also beside an error.
type filmWork func(ctx context.Context, report func(doing string, number, count int)) (news []string, err error)

// Film replays the present take from its start into a timelapse, on an engine of its own. Later edits do not reach it.
// The film's folder gets a new name if it is taken, and its movies go into it.
func (d *Document) Film(film export.Film, replay Replay) {
	d.do(func(s *session) { s.failed(s.film(film, replay)) })
}

// Filming reports the timelapse that is under way, if there is one.
func (d *Document) Filming() (Filming, bool) {
	st := &d.studio
	st.mutex.Lock()
	defer st.mutex.Unlock()
	filming := st.latest
	filming.Waiting = len(st.queue) - 1
	return filming, len(st.queue) > 0
}

// CancelFilm gives up the timelapse that is under way, and leaves nothing of it.
func (d *Document) CancelFilm() {
	d.studio.mutex.Lock()
	defer d.studio.mutex.Unlock()
	if len(d.studio.queue) > 0 {
		d.studio.queue[0].cancel()
	}
}

func (s *session) newTimelapse(film export.Film) (_ *export.Timelapse, folder string, err error) {
	film.Folder, film.Low, film.High = atomicfile.FreeName(film.Folder), s.low, s.high
	for _, movie := range []*string{&film.GIF, &film.MP4} {
		if *movie != "" {
			*movie = filepath.Join(film.Folder, filepath.Base(*movie))
		}
	}
	if err := film.Probe(); err != nil {
		return nil, "", err
	}
	timelapse, err := export.NewTimelapse(film)
	return timelapse, film.Folder, err
}

func (s *session) film(film export.Film, replay Replay) (err error) {
	if err := checkStages(s.recipe); err != nil {
		return err
	}
	take := s.playhead()
	end := take.Timeline().End
	if end == 0 || end < 1 && replay.ToTheEnd {
		end = 1
	}
	if replay.OutputSize && s.sizes.Reduced() {
		if err := s.planFor(fmt.Sprint(s.sizes.Output()), s.recipe, s.source, s.masks).Err; err != nil {
			return err
		}
		if take, err = take.At(end).Resized(s.sizes.Output()); err != nil {
			return err
		}
		if end = min(end, 1); end < 1 { // a build folds further laps into its run, and spreads its levels otherwise
			end = take.Progress()
		}
	}
	timelapse, folder, err := s.newTimelapse(film)
	if err != nil {
		return err
	}
	s.say("making a timelapse in " + folder)
	options := s.options.Engine
	s.develop(folder, false, func(ctx context.Context, report func(string, int, int)) ([]string, error) {
		defer timelapse.Close()
		if err := replayInto(ctx, timelapse, options, take, end, func(number int) { report("eroding", number, film.Count) }); err != nil {
			return nil, err
		}
		return timelapse.Finish(ctx, nil, report)
	})
	return nil
}

func replayInto(ctx context.Context, timelapse *export.Timelapse, options sim.Options, take *sim.Checkpoint, end float64, report func(number int)) error {
	report(1)
	engine, err := sim.NewEngine(options)
	if err != nil {
		return err
	}
	defer engine.Close()
	if err := cmp.Or(ctx.Err(), engine.Restore(ctx, take.At(0))); err != nil {
		return err
	}
	number := 0
	return timelapse.Follow(engine, end, func(until float64) error {
		number++
		report(number)
		return cmp.Or(engine.Advance(ctx, until), ctx.Err())
	})
}

// develop queues the work on a timelapse, and tells how it ended.
func (s *session) develop(folder string, live bool, work filmWork) {
	st := &s.studio
	ctx, cancel := context.WithCancel(context.Background())
	job, previous := &filmJob{live, cancel, make(chan struct{})}, (*filmJob)(nil)
	st.mutex.Lock()
	defer st.mutex.Unlock()
	if len(st.queue) > 0 {
		previous = st.queue[len(st.queue)-1]
	}
	st.queue = append(st.queue, job)
	st.jobs.Go(func() {
		defer close(job.over)
		defer cancel()
		defer crash.Guard()
		if previous != nil {
			<-previous.over
		}
		news, err := work(ctx, func(doing string, number, count int) {
			st.mutex.Lock()
			defer st.mutex.Unlock()
			st.latest = Filming{Doing: doing, Number: number, Count: count}
		})
		if len(news) > 0 {
			s.say("Saved " + strings.ReplaceAll(strings.Join(news, "; "), folder+string(filepath.Separator), ""))
		}
		if errors.Is(err, context.Canceled) {
			s.say("the timelapse was cancelled")
		} else {
			s.failed(err)
		}
		st.mutex.Lock()
		st.queue, st.latest = st.queue[1:], Filming{}
		st.mutex.Unlock()
	})
}

// close waits for what was recorded live, and gives up the rest.
func (st *studio) close() {
	st.mutex.Lock()
	for _, job := range st.queue {
		if !job.live {
			job.cancel()
		}
	}
	st.mutex.Unlock()
	st.jobs.Wait()
}
