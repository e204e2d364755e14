package document

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/sim"
)

const buildReportInterval = time.Second / 5

// Building is a build that is under way.
type Building struct {
	Width, Height int
	Share         float64   // of the work that the preview had left to do
	End           time.Time // as expected; zero if that is not known
}

// builder is the session's part in builds. They have an engine and a goroutine of their own, so the preview is never at risk.
type builder struct {
	plan      *Plan
	job       *buildJob     // nil unless a build is under way
	lastBuild chan struct{} // closed when the builds so far have freed their engines
	result    *result       // of the latest build, which undo can make current again
}

type buildJob struct {
	Building
	cancel  context.CancelFunc
	backend string // in words, once the build has left the GPU
}

type result struct {
	snapshot *sim.Snapshot // with every layer
	notes    string
	backend  string  // in words
	revision uint64  // of the take that it is the build of
	playhead float64 // then
}

// Build carries the run on to an output size, which is a number or "auto", and to its end. Only if it gets there
// does the size become the recipe's, and the result show in place of the preview. Any edit cancels it.
func (d *Document) Build(size string) { d.do(func(s *session) { s.failed(s.build(size)) }) }

// CancelBuild leaves the document as it was before Build.
func (d *Document) CancelBuild() { d.do((*session).cancelBuild) }

// built returns the build of the take as it is now, or nil. Scrubbing back shows the preview.
func (s *session) built() *result {
	r, moment := s.result, s.playhead()
	if r == nil || r.revision != s.revision || moment.Progress() != r.playhead && moment.Progress() < head(moment).Progress() {
		return nil
	}
	return r
}

func (s *session) cancelBuild() {
	if s.job != nil {
		s.job.cancel()
		s.job = nil
		s.say("the build was cancelled")
	}
}

func (s *session) build(size string) error {
	plan := s.planFor(size, s.recipe, s.source, s.masks)
	if err := errors.Join(plan.Err, checkStages(s.recipe)); err != nil {
		return err
	}
	s.cancelBuild()
	s.running, s.gesture = s.running && s.catchingUp, gesture{}
	ctx, cancel := context.WithCancel(context.Background())
	j := &buildJob{Building: Building{Width: plan.Width, Height: plan.Height}, cancel: cancel}
	s.store(leaving)
	from, shortcuts, options, previous, over := s.playhead(), s.history.shortcuts(), s.options.Engine, s.lastBuild, make(chan struct{})
	s.job, s.lastBuild = j, over
	s.notify(Message{})
	s.publish() // which is what the recovery copy is made from
	go func() {
		defer close(over)
		defer cancel()
		defer crash.Guard()
		<-previous // two builds may not fit in memory
		// Some drivers end the whole program when they reset the GPU, and so does the system when memory runs out.
		_, _ = s.Rescue() // the autosave reports a failure itself
		r, err := carryOn(ctx, options, from, shortcuts, max(plan.Width, plan.Height), func(share float64, left time.Duration) {
			var end time.Time
			if left > 0 {
				end = time.Now().Add(left)
			}
			s.send(command{key: "building", run: func(*session) { j.Share, j.End = share, end }})
		}, func(report sim.Report) {
			s.do(func(s *session) {
				j.backend = DescribeBackend(report)
				s.say(report.Fallback)
			})
		})
		s.do(func(s *session) {
			if s.job == j {
				s.job = nil
				s.finishBuild(plan, r, err)
			}
		})
	}()
	return nil
}

func (s *session) finishBuild(plan *Plan, r *result, err error) {
	if err == nil && max(plan.Width, plan.Height) != s.sizes.Output() {
		err = s.setOutput(plan.Size)
	}
	if err != nil {
		s.failed(fmt.Errorf("the build failed, and the preview is as it was: %w", err))
		return
	}
	r.revision, r.playhead, s.result, s.edition = s.revision, s.playhead().Progress(), r, s.stamp()
	s.say(fmt.Sprintf("built %d × %d cells", plan.Width, plan.Height), "Export writes them, and any edit returns to the preview")
}

// carryOn takes a run from a checkpoint to its end at another size. It calls fellBack if the CPU has to take over from a GPU.
func carryOn(ctx context.Context, options sim.Options, from *sim.Checkpoint, shortcuts []*sim.Checkpoint, size int,
	report func(share float64, left time.Duration), fellBack func(sim.Report)) (*result, error) {
	engine, err := sim.NewEngine(options)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	known := engine.Fallback()
	if err := engine.Restore(ctx, from, shortcuts...); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := engine.Resize(size); err != nil {
		return nil, err
	}
	for began, first := time.Now(), engine.Effort(); engine.Progress() < 1; {
		if why := engine.Fallback(); why != known && why != "" {
			known, began, first = why, time.Now(), engine.Effort()
			fellBack(engine.Report())
		}
		if err := engine.Advance(sliced{ctx, time.Now().Add(buildReportInterval)}, 1); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		share := max(engine.Effort()-first, 0) / (1 - first) // an edit that adds work moves the progress back
		report(share, timeLeft(time.Since(began), share, 1-share))
	}
	snapshot, err := engine.Snapshot(sim.Layers()...)
	if err != nil {
		return nil, err
	}
	final := engine.Report()
	return &result{snapshot: snapshot, notes: notesOf(final, engine.Recipe()), backend: DescribeBackend(final)}, nil
}
