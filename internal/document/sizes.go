package document

import (
	"strconv"

	"github.com/gully/gully/internal/job"
)

// PreviewSizes are levels of every run from coarse to fine, so that a build can carry on from them.
var PreviewSizes = []int{256, job.DefaultPreview, 1024, job.FullPreview}

// OutputSizes are those that game engines ask for.
var OutputSizes = []int{256, 505, 512, 513, 1009, 1024, 1025, 2017, 2048, 2049, 4033, 4096, 4097, 8129, 8192}

// SetPreview takes one of PreviewSizes. Like a new output size, it keeps the run's edits.
func (d *Document) SetPreview(size int) {
	d.try(func(s *session) error {
		if size == s.work.Take.Sizes.Preview {
			return nil
		}
		return s.resize("Preview size", s.work.Take.Input, size)
	})
}

func (s *session) setOutputSize(size string) error {
	in, err := s.work.Take.Input.WithSize(size)
	if err != nil {
		return err
	}
	return s.resize("Output size", in, s.work.Take.Sizes.Preview)
}

// resize takes an input that differs from the present one in its size at most.
func (s *session) resize(label string, in job.Input, preview int) error {
	sizes, err := in.Sizes(preview)
	if err != nil {
		return err
	}
	before := s.beforeEdit(label)
	if sizes.Running != s.work.Take.Sizes.Running {
		if err := s.checkPreviewMemory(in, sizes); err != nil {
			return err
		}
		moment, err := s.moment().Resized(sizes.Running)
		if err != nil {
			return err
		}
		s.seek(moment, hideReplay)
		if before.Work.Take.Moment.Progress() >= 1 {
			s.catchUp()
		}
	}
	s.work.Take.Input = in
	s.work.Take.Sizes = sizes
	s.dragBase = dragBase{}
	s.commitRevision(before)
	return nil
}

// plan works out a run of an input with the present take's strokes.
func (s *session) plan(in job.Input, size string) *job.Plan {
	return in.Plan(size, s.moment(), s.options.Memory())
}

func (s *session) checkMemory(in job.Input, cells int) error {
	return s.plan(in, strconv.Itoa(cells)).Err
}

// checkPreviewMemory refuses a preview above the usual size that would not fit.
func (s *session) checkPreviewMemory(in job.Input, sizes job.Sizes) error {
	if sizes.Preview != job.FullPreview && sizes.Running <= job.DefaultPreview {
		return nil
	}
	return s.checkMemory(in, sizes.Running)
}
