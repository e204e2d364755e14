package export

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"image/png"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
)

// reel is a timelapse while it is finished.
type reel struct {
	*spool
	ctx     context.Context
	film    Film
	span    grid.Range // of the height frames
	report  func(doing string, number, count int)
	size    image.Point // of the pictures
	colours *histogram  // of them all, if there is to be a GIF
}

// draw turns each snapshot into its two frames.
func (r *reel) draw() error {
	last, err := r.take(r.count())
	if err != nil {
		return err
	}
	film, framed := r.film, r.spool.span
	if film.Low != film.High {
		framed = framed.Union(grid.Range{Low: film.Low, High: film.High})
	}
	film.Low, film.High, film.Anchor = framed.Low, framed.High, last
	if film.GIF != "" {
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
			r.size = picture.Rect.Size()
			if r.colours != nil {
				r.colours.add(picture)
			}
			group.Go(func() error {
				defer crash.Guard()
				return cmp.Or(Picture(ctx, r.path(frameName(reliefFrame, number)), picture),
					heightmap.Write(r.path(frameName(heightFrame, number)), grid.Map(snapshot.Heightmap()), r.span))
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
		file, err := os.Open(r.path(frameName(reliefFrame, number)))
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
