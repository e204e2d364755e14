package export

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/grid"
)

// Finish draws the frames, makes the movies, and only then moves them into place. The height frames hold span, or their
// common range if that is nil. report may be called on any goroutine.
//
// It returns a line for each output that was written, also with an error: if a movie fails, the rest is still kept.
func (t *Timelapse) Finish(
	ctx context.Context, span *grid.Range, report func(doing string, number, count int),
) (written []string, err error) {
	t.drain()
	if t.spool.count() == 0 {
		return nil, t.failure
	}
	f := &finisher{Timelapse: t, ctx: ctx, span: *cmp.Or(span, &t.spool.span), report: report}
	if err := f.drawFrames(); err != nil {
		return nil, cmp.Or(t.failure, ctx.Err(), atomicfile.Explain(t.name(), err))
	}
	// Cancelling is ignored once outputs are being moved, as it would leave some of them without the others.
	placing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	detach := context.AfterFunc(ctx, cancel)
	movies := t.film.movies()
	sets := make([]*atomicfile.Set, len(movies))
	failures := make([]error, len(movies))
	for i, m := range movies {
		sets[i] = atomicfile.NewSet(placing)
		defer sets[i].Discard()
		failures[i] = f.makeMovie(m, sets[i])
	}
	if !detach() || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	folder := t.film.Folder
	for i, m := range movies {
		if failures[i] == nil {
			failures[i] = sets[i].Commit()
		}
		if failures[i] == nil {
			written = append(written, fmt.Sprintf("%s: %.1f s", m.path, float64(t.spool.count())/float64(t.film.Rate)))
		} else if folder == "" {
			folder = atomicfile.FreeName(strings.TrimSuffix(m.path, filepath.Ext(m.path)) + "_frames")
		}
	}
	failure := cmp.Or(append(failures, t.failure)...)
	if folder == "" {
		return written, failure
	}
	if err := t.makeFolder(folder); err != nil {
		return written, cmp.Or(failure, err)
	}
	moved, err := f.moveFrames(placing, folder)
	if err != nil {
		return written, cmp.Or(failure, err)
	}
	if failure != nil {
		failure = fmt.Errorf("%w; the frames are safe in %s", failure, folder)
	}
	return append([]string{moved}, written...), failure
}

func (f *finisher) makeMovie(m movie, set *atomicfile.Set) error {
	name := "movie." + m.format
	encode := f.encodeMP4
	if m.format == "gif" {
		encode = f.encodeGIF
	}
	if err := encode(name); err != nil {
		return atomicfile.Explain(m.path, err)
	}
	return set.Move(m.path, f.spool.path(name))
}

// moveFrames replaces all the frames of an earlier run, or none. It returns a line that describes them.
func (f *finisher) moveFrames(ctx context.Context, folder string) (string, error) {
	set := atomicfile.NewSet(ctx)
	defer set.Discard()
	frames := TimelapseOptions{Folder: folder, Count: f.spool.count(), Spare: f.film.Spare}
	for _, path := range frames.Files() {
		if err := set.Move(path, f.spool.path(filepath.Base(path))); err != nil {
			return "", err
		}
	}
	old := frames.leftovers()
	for _, path := range old.removed {
		set.Remove(path)
	}
	summary := fmt.Sprintf("%s: %d frames; height range %s m", folder, f.spool.count(), f.span)
	return strings.Join(append([]string{summary}, old.remarks()...), "; "), set.Commit()
}
