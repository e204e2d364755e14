package document

import (
	"context"
	"math"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/sim"
)

// Record saves film.Count frames for each run's worth of erosion from now on, and names its files as Film does.
// It ends with the run, with StopRecording, or when the terrain jumps back.
func (d *Document) Record(film export.TimelapseOptions) {
	d.try(func(s *session) error { return s.recorder.start(film, &s.work.Take, s.preview.engine.Progress()) })
}

// StopRecording writes out the frames so far.
func (d *Document) StopRecording() { d.do(func(s *session) { s.recorder.finish() }) }

// recorder makes a timelapse of the preview as it erodes.
type recorder struct {
	queue  *timelapseQueue
	active *recording // may be nil
}

// recording takes frame k of a run at the first step that is at or past k/perRun.
type recording struct {
	frames       *export.Timelapse
	folder       string
	layers       []string // that its pictures need
	perRun, next int
	count        int
}

func (r *recorder) start(film export.TimelapseOptions, take *history.Take, progress float64) error {
	r.finish()
	frames, folder, err := beginTimelapse(film, take)
	if err != nil {
		return err
	}
	r.active = &recording{frames: frames, folder: folder, layers: film.Layers(), perRun: film.Count}
	r.jumpTo(progress)
	r.queue.user.say("Recording to "+folder, "frames are saved as the terrain erodes")
	return nil
}

// nextAt is the progress at which a frame is due.
func (r *recorder) nextAt() float64 {
	if r.active == nil {
		return math.Inf(1)
	}
	return float64(r.active.next) / float64(r.active.perRun)
}

// addFrames saves those that are due at a progress. It reports whether all could be.
func (r *recorder) addFrames(progress float64, terrain func() (*sim.Snapshot, error)) (ok bool) {
	for progress >= r.nextAt() {
		snapshot, err := terrain()
		if err == nil {
			err = r.active.frames.Add(snapshot)
		}
		r.active.count++
		r.active.next++
		if err != nil || r.active.count == export.MaxFrames {
			r.finish() // which reports the error
			return err == nil
		}
	}
	return true
}

// jumpTo is for a terrain that has jumped. That ends a recording, unless it has no frames yet.
func (r *recorder) jumpTo(progress float64) {
	if r.active == nil || r.active.count > 0 {
		r.finish()
		return
	}
	r.active.next = int(math.Floor(progress * float64(r.active.perRun)))
	for r.nextAt() <= progress {
		r.active.next++
	}
}

func (r *recorder) finish() {
	ended := r.active
	r.active = nil
	switch {
	case ended == nil:
	case ended.count == 0:
		ended.frames.Close()
		r.queue.user.say("no frames were recorded")
	default:
		r.queue.add(context.Background(), ended.frames, ended.folder, nil) // Close waits, as they cannot be had again
	}
}
