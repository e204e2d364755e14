package document

import (
	"context"
	"math"

	"github.com/gully/gully/internal/export"
)

// recording is a timelapse that is being made. Frame k of a run is the first step at or past k/perRun.
type recording struct {
	*export.Timelapse
	folder       string
	layers       []string // that its pictures need
	perRun, next int
	count        int
}

func (r *recording) nextAt() float64 { return float64(r.next) / float64(r.perRun) }

// skipTo makes the next frame the first after that progress.
func (r *recording) skipTo(progress float64) {
	r.next = int(math.Floor(progress * float64(r.perRun)))
	for r.nextAt() <= progress {
		r.next++
	}
}

// Record saves film.Count frames for each run's worth of erosion from now on, and names its files as Film does.
// It ends with the run, with StopRecording, or when the terrain jumps back.
func (d *Document) Record(film export.Film) { d.do(func(s *session) { s.failed(s.record(film)) }) }

// StopRecording writes out the frames so far.
func (d *Document) StopRecording() { d.do((*session).finishRecording) }

func (s *session) record(film export.Film) error {
	s.finishRecording()
	timelapse, folder, err := s.newTimelapse(film)
	if err != nil {
		return err
	}
	s.recording = &recording{Timelapse: timelapse, folder: folder, layers: film.Layers(), perRun: film.Count}
	s.snapshot = nil // it may lack those layers
	s.recording.skipTo(s.engine.Progress())
	s.say("Recording to "+folder, "frames are saved as the terrain erodes")
	return nil
}

// recordFrames saves the frames that are due.
func (s *session) recordFrames() {
	for r := s.recording; s.recording != nil && s.engine.Progress() >= r.nextAt(); r.next++ {
		snapshot, err := s.present()
		if err == nil {
			err = r.Add(snapshot)
		}
		r.count++
		if err != nil {
			s.running = false // so that no part of the run goes unrecorded
		}
		if err != nil || r.count == export.MaxFrames {
			s.finishRecording() // which reports the error
		}
	}
}

// breakRecording is for when the terrain jumps. A recording that has no frames yet goes on waiting.
func (s *session) breakRecording() {
	if r := s.recording; r != nil && r.count == 0 {
		r.skipTo(s.engine.Progress())
	} else {
		s.finishRecording()
	}
}

func (s *session) finishRecording() {
	r := s.recording
	s.recording = nil
	if r == nil {
		return
	}
	if r.count == 0 {
		r.Close()
		s.say("no frames were recorded")
		return
	}
	s.develop(r.folder, true, func(ctx context.Context, report func(string, int, int)) ([]string, error) {
		defer r.Close()
		return r.Finish(ctx, nil, report)
	})
}
