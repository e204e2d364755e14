package export

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/export/gif"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/render"
)

// finisher turns a timelapse's spooled snapshots into frames and movies.
type finisher struct {
	*Timelapse
	ctx     context.Context
	span    grid.Range // of the height frames
	report  func(doing string, number, count int)
	size    image.Point    // of the pictures
	colours *gif.Histogram // of all pictures, if there is to be a GIF
}

// drawFrames writes a picture and a heightmap of each snapshot into the spool's folder.
func (f *finisher) drawFrames() error {
	count := f.spool.count()
	last, err := f.spool.pop(count)
	if err != nil {
		return err
	}
	film := f.film
	framed := f.spool.span
	if film.Low != film.High {
		framed = framed.Union(grid.Range{Low: film.Low, High: film.High})
	}
	film.Low, film.High = framed.Low, framed.High
	film.Anchor = last
	if film.GIF != "" {
		f.colours = new(gif.Histogram)
	}
	group, ctx := errgroup.WithContext(f.ctx)
	group.SetLimit(min(runtime.NumCPU(), 4))
	err = film.withRenderer(func(renderer *render.Renderer) (err error) {
		for number := 1; number <= count; number++ {
			f.report("drawing", number, count)
			snapshot := last
			if number < count {
				if snapshot, err = f.spool.pop(number); err != nil {
					return err
				}
			}
			picture, err := film.frameOptions(number, count).drawWith(ctx, renderer, snapshot)
			if err != nil {
				return err
			}
			f.size = picture.Rect.Size()
			if f.colours != nil {
				f.colours.Add(picture)
			}
			group.Go(func() error {
				defer crash.Guard()
				heights := grid.Map(snapshot.Heightmap())
				return cmp.Or(
					Picture(ctx, f.spool.path(frameName(reliefFrame, number)), picture),
					heightmap.Write(f.spool.path(frameName(heightFrame, number)), heights, f.span),
				)
			})
		}
		return nil
	})
	return cmp.Or(group.Wait(), err)
}

// eachPicture reads the pictures back in order. They share one buffer.
func (f *finisher) eachPicture(doing string, use func(picture *image.RGBA) error) error {
	picture := image.NewRGBA(image.Rectangle{Max: f.size})
	for number := 1; number <= f.spool.count(); number++ {
		f.report(doing, number, f.spool.count())
		file, err := os.Open(f.spool.path(frameName(reliefFrame, number)))
		if err != nil {
			return err
		}
		decoded, err := png.Decode(file)
		if err := cmp.Or(err, file.Close(), f.ctx.Err()); err != nil {
			return err
		}
		draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
		if err := use(picture); err != nil {
			return err
		}
	}
	return nil
}

func (f *finisher) encodeGIF(name string) error {
	return atomicfile.Write(f.spool.path(name), func(w io.Writer) error {
		movie := gif.NewWriter(w, f.size, f.film.Rate, f.colours)
		if err := f.eachPicture("making the GIF", movie.Add); err != nil {
			return err
		}
		return movie.Close()
	})
}
