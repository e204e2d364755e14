package document

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// write runs a job off the loop, after those before it, and tells the user how it went.
func (s *session) write(job func() (news string, err error)) {
	previous, over := s.lastWrite, make(chan struct{})
	s.lastWrite = over
	go func() {
		defer close(over)
		<-previous
		if news, err := job(); !s.failed(err) {
			s.say(news)
		}
	}()
}

// Maps are the layers that can be exported beside the heights.
var Maps = []string{"flow", "wear", "deposit", "sediment", "water"}

// Export writes the heightmap as it is now, and those of Maps that are named. It refuses unless State.Exportable.
func (d *Document) Export(path string, maps ...string) {
	d.do(func(s *session) { s.failed(s.export(path, maps)) })
}

// TakenMaps names the files that Export would replace beside the heightmap.
func TakenMaps(path string, maps []string) (taken []string) {
	for _, name := range maps {
		if file := export.LayerPath(path, name); FreeName(file) != file {
			taken = append(taken, filepath.Base(file))
		}
	}
	return taken
}

func (s *session) export(path string, maps []string) (err error) {
	var snapshot *sim.Snapshot
	var remark string
	switch built, progress := s.built(), s.engine.Progress(); {
	case built != nil:
		snapshot = built.snapshot
	case s.sizes.Reduced():
		return fmt.Errorf("the output size is %d cells, and the preview has %d; build it first", s.sizes.Output(), s.sizes.running)
	default:
		if snapshot, err = s.engine.Snapshot(maps...); err != nil {
			return err
		}
		if progress < 1 {
			remark = fmt.Sprintf(". The run was at %.0f%%", math.Floor(100*progress))
		}
	}
	s.write(func() (string, error) {
		summary, err := export.Heightmap(path, snapshot, nil)
		for i := 0; i < len(maps) && err == nil; i++ {
			_, err = export.Layer(export.LayerPath(path, maps[i]), snapshot, maps[i])
		}
		if len(maps) > 0 {
			summary += "; beside it are its maps of " + strings.Join(maps, ", ")
		}
		return fmt.Sprintf("Exported %s: %s%s", filepath.Base(path), summary, remark), err
	})
	return nil
}

func (s *session) saveRecipe(path string) {
	recipe, news := s.recipe, "Saved "+filepath.Base(path)
	if progress := s.engine.Progress(); s.steered || progress > 1 || progress != 0 && progress != 1 && !s.catchingUp && s.built() == nil {
		news += ". It repeats one whole run with the present settings, which is not the terrain on the screen: export that to keep it"
	}
	s.write(func() (string, error) { return news, WriteRecipe(path, recipe) })
}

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

// Record saves perRun frames for each run's worth of erosion from now on, in a new folder,
// with the sun and colours of view. It ends with the run, with StopRecording, or when the terrain jumps back.
func (d *Document) Record(folder string, perRun int, view render.View) {
	d.do(func(s *session) { s.failed(s.record(folder, perRun, view)) })
}

// StopRecording writes out the frames so far.
func (d *Document) StopRecording() { d.do((*session).finishRecording) }

func (s *session) record(folder string, perRun int, view render.View) error {
	if perRun < 1 || perRun > export.MaxFrames {
		return fmt.Errorf("%d frames is out of range; use 1 to %d", perRun, export.MaxFrames)
	}
	s.finishRecording()
	folder = FreeName(folder)
	timelapse, err := export.NewTimelapse(folder, export.FromAbove(view))
	if err != nil {
		return err
	}
	s.recording = &recording{Timelapse: timelapse, folder: folder, layers: view.Layers(), perRun: perRun}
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
		if r.count++; err != nil {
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
	if s.recording = nil; r == nil {
		return
	}
	if r.count > 0 {
		s.say(fmt.Sprintf("Writing %d frames", r.count))
	}
	s.write(func() (string, error) {
		defer r.Close()
		if r.count == 0 {
			return "No frames were recorded", nil
		}
		summary, err := r.Finish(context.Background(), nil)
		return fmt.Sprintf("Saved %s: %s", r.folder, summary), err
	})
}
