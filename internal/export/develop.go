package export

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
)

// Finish draws the frames, makes the movies, and only then puts them all in place. The height frames hold span, or
// their common range if that is nil. report hears, on any goroutine, what is being done and to which frame. There is a line
// of news for each thing that was written, also beside an error: a movie that fails costs no frames, nor the other movie.
func (t *Timelapse) Finish(ctx context.Context, span *heightmap.Range, report func(doing string, number, count int)) (news []string, err error) {
	if t.drain(); t.spool.count() == 0 {
		return nil, t.failure
	}
	r := &reel{ctx: ctx, spool: t.spool, film: t.film, span: *cmp.Or(span, &t.spool.span), report: report}
	if err := r.draw(); err != nil {
		return nil, cmp.Or(t.failure, ctx.Err(), atomicfile.Explain(t.name(), err))
	}
	movies := t.film.movies()
	failures := make([]error, len(movies))
	for i, m := range movies {
		encode := map[string]func(name string) error{"gif": r.encodeGIF, "mp4": r.encodeMP4}[m.format]
		failures[i] = atomicfile.Explain(m.path, encode("movie."+m.format))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	folder := t.film.Folder
	for i, m := range movies {
		if failures[i] == nil {
			failures[i] = copyFile(m.path, t.spool.path("movie."+m.format))
		}
		if failures[i] == nil {
			news = append(news, fmt.Sprintf("%s: %.1f s", m.path, float64(r.count())/float64(t.film.Rate)))
		} else if folder == "" {
			folder = freeFolder(strings.TrimSuffix(m.path, filepath.Ext(m.path)) + "_frames")
		}
	}
	failure := cmp.Or(append(failures, t.failure)...)
	if folder == "" {
		return news, failure
	}
	summary, err := r.moveFrames(folder)
	if err != nil {
		return news, cmp.Or(failure, err)
	}
	if failure != nil {
		failure = fmt.Errorf("%w; the frames are safe in %s", failure, folder)
	}
	return append([]string{summary}, news...), failure
}

// reel is a timelapse while it is finished.
type reel struct {
	*spool
	ctx     context.Context
	film    Film
	span    heightmap.Range // of the height frames
	report  func(doing string, number, count int)
	size    image.Point // of the pictures
	colours *histogram  // of them all, if there is to be a GIF
}

func frameName(kind string, number int) string { return fmt.Sprintf("%s_%04d.png", kind, number) }

// draw turns each snapshot into its two frames.
func (r *reel) draw() error {
	last, err := r.take(r.count())
	if err != nil {
		return err
	}
	film, framed := r.film, r.spool.span
	if film.Low != film.High {
		framed = framed.Union(heightmap.Range{Low: film.Low, High: film.High})
	}
	if film.Low, film.High, film.Anchor = framed.Low, framed.High, last; film.GIF != "" {
		r.colours = new(histogram)
	}
	group, ctx := errgroup.WithContext(r.ctx)
	group.SetLimit(min(runtime.NumCPU(), 4))
	err = film.withRenderer(func(renderer *render.Renderer) (err error) {
		for number := 1; number <= r.count(); number++ {
			r.report("drawing", number, r.count())
			snapshot := last
			if number < r.count() {
				if snapshot, err = r.take(number); err != nil {
					return err
				}
			}
			picture, err := film.shotOf(number, r.count()).drawWith(ctx, renderer, snapshot)
			if err != nil {
				return err
			}
			if r.size = picture.Rect.Size(); r.colours != nil {
				r.colours.add(picture)
			}
			group.Go(func() error {
				defer crash.Guard()
				return cmp.Or(Picture(r.path(frameName("relief", number)), picture),
					heightmap.Write(r.path(frameName("height", number)), heightmap.Map(snapshot.Heightmap()), r.span))
			})
		}
		return nil
	})
	return cmp.Or(group.Wait(), err)
}

// play reads the pictures back, one at a time, into the same memory.
func (r *reel) play(doing string, show func(number int, picture *image.RGBA) error) error {
	picture := image.NewRGBA(image.Rectangle{Max: r.size})
	for number := 1; number <= r.count(); number++ {
		r.report(doing, number, r.count())
		file, err := os.Open(r.path(frameName("relief", number)))
		if err != nil {
			return err
		}
		decoded, err := png.Decode(file)
		if err := cmp.Or(err, file.Close(), r.ctx.Err()); err != nil {
			return err
		}
		draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
		if err := show(number, picture); err != nil {
			return err
		}
	}
	return nil
}

// copyFile works where renaming does not: from one disk to another.
func copyFile(to, from string) error {
	return atomicfile.Write(to, func(w io.Writer) error {
		file, err := os.Open(from)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		return cmp.Or(err, file.Close())
	})
}

// freeFolder adds a number to a name that is taken.
func freeFolder(path string) string {
	for name, n := path, 2; ; name, n = fmt.Sprint(path, "-", n), n+1 {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

var framePattern = regexp.MustCompile(`^(?:height|relief)_(\d+)\.png$`)

func (r *reel) moveFrames(folder string) (summary string, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", atomicfile.Explain(folder, err)
	}
	for number := 1; number <= r.count(); number++ {
		for _, name := range []string{frameName("height", number), frameName("relief", number)} {
			if to := filepath.Join(folder, name); os.Rename(r.path(name), to) != nil {
				if err := copyFile(to, r.path(name)); err != nil {
					return "", err
				}
			}
		}
	}
	summary = fmt.Sprintf("%s: %d frames; height range %s m", folder, r.count(), r.span)
	entries, _ := os.ReadDir(folder) // this only earns a warning
	for _, entry := range entries {
		if match := framePattern.FindStringSubmatch(entry.Name()); match != nil {
			if number, _ := strconv.Atoi(match[1]); number > r.count() {
				return summary + fmt.Sprintf("; frames above %d are left from an earlier run", r.count()), nil
			}
		}
	}
	return summary, nil
}
