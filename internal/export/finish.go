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

// Finish draws the frames, makes the movies, and only then puts them all in place. The height frames hold span, or
// their common range if that is nil. report hears, on any goroutine, what is being done and to which frame. There is a line
// of news for each thing that was written, also beside an error: a movie that fails costs no frames, nor the other movie.
func (t *Timelapse) Finish(ctx context.Context, span *grid.Range, report func(doing string, number, count int)) (news []string, err error) {
	t.drain()
	if t.spool.count() == 0 {
		return nil, t.failure
	}
	r := &reel{ctx: ctx, spool: t.spool, film: t.film, span: *cmp.Or(span, &t.spool.span), report: report}
	if err := r.draw(); err != nil {
		return nil, cmp.Or(t.failure, ctx.Err(), atomicfile.Explain(t.name(), err))
	}
	// A cancel counts only until the first output is in place, as it would leave that one without the others.
	placing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	detach := context.AfterFunc(ctx, cancel)
	movies := t.film.movies()
	sets, failures := make([]*atomicfile.Set, len(movies)), make([]error, len(movies))
	for i, m := range movies {
		sets[i] = atomicfile.NewSet(placing)
		defer sets[i].Discard()
		failures[i] = r.makeMovie(m, sets[i])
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
			news = append(news, fmt.Sprintf("%s: %.1f s", m.path, float64(r.count())/float64(t.film.Rate)))
		} else if folder == "" {
			folder = atomicfile.FreeName(strings.TrimSuffix(m.path, filepath.Ext(m.path)) + "_frames")
		}
	}
	failure := cmp.Or(append(failures, t.failure)...)
	if folder == "" {
		return news, failure
	}
	if err := t.makeFolder(folder); err != nil {
		return news, cmp.Or(failure, err)
	}
	moved, err := r.moveFrames(placing, folder)
	if err != nil {
		return news, cmp.Or(failure, err)
	}
	if failure != nil {
		failure = fmt.Errorf("%w; the frames are safe in %s", failure, folder)
	}
	return append([]string{moved}, news...), failure
}

func (r *reel) makeMovie(m movie, set *atomicfile.Set) error {
	name, encode := "movie."+m.format, map[string]func(name string) error{"gif": r.encodeGIF, "mp4": r.encodeMP4}[m.format]
	if err := encode(name); err != nil {
		return atomicfile.Explain(m.path, err)
	}
	return set.Move(m.path, r.path(name))
}

// moveFrames replaces all those of an earlier run, or none. It returns a line of news.
func (r *reel) moveFrames(ctx context.Context, folder string) (news string, err error) {
	set := atomicfile.NewSet(ctx)
	defer set.Discard()
	frames := Film{Folder: folder, Count: r.count(), Spare: r.film.Spare}
	for _, path := range frames.Files() {
		if err := set.Move(path, r.path(filepath.Base(path))); err != nil {
			return "", err
		}
	}
	old := frames.leftovers()
	for _, path := range old.removed {
		set.Remove(path)
	}
	summary := fmt.Sprintf("%s: %d frames; height range %s m", folder, r.count(), r.span)
	return strings.Join(append([]string{summary}, old.remarks()...), "; "), set.Commit()
}
