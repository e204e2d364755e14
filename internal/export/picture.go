package export

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/format/png"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/framesize"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

type PictureOptions struct {
	render.View
	// A Height of 0 makes Width the longer side. With both 0, there is a pixel for each cell, or 1280x720 in 3D.
	Width, Height int
}

// FromAbove is the whole map, with the sun and colours of view.
func FromAbove(view render.View) PictureOptions {
	view.TopDown = true
	view.Draft = false
	view.Zoom = 1
	view.East, view.South = 0, 0
	return PictureOptions{View: view}
}

func (s PictureOptions) Draw(ctx context.Context, snapshot *sim.Snapshot) (frame *image.RGBA, err error) {
	err = s.withRenderer(func(renderer *render.Renderer) (err error) {
		frame, err = s.drawWith(ctx, renderer, snapshot)
		return err
	})
	return frame, err
}

// Probe finds whether this machine can draw the picture, before any work is done.
func (s PictureOptions) Probe() error {
	return s.withRenderer(func(*render.Renderer) error { return nil })
}

// CheckRoom finds whether there is the memory to draw a terrain of this size.
func (s PictureOptions) CheckRoom(snapshot *sim.Snapshot) error {
	width, height := s.sizeFor(snapshot)
	if err := cmp.Or(framesize.Check(width, height), s.Check()); err != nil {
		return err
	}
	f := framesize.Frame{Snapshot: snapshot, Width: width, Height: height, Zoom: s.Zoom, TopDown: s.TopDown}
	return f.CheckMemory(f.Bytes(f.Texels(0)), 0)
}

// withRenderer runs use on a new goroutine, as the caller's may hold an engine's OpenGL context.
func (s PictureOptions) withRenderer(use func(*render.Renderer) error) (err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer crash.Guard()
		var renderer *render.Renderer
		if s.TopDown {
			renderer = render.NewTopDown()
		} else if renderer, err = render.New(); err != nil {
			err = fmt.Errorf("a 3D view needs OpenGL 4.3 (%w); use --view top", err)
			return
		}
		defer renderer.Close()
		err = use(renderer)
	}()
	<-done
	return err
}

func (s PictureOptions) sizeFor(snapshot *sim.Snapshot) (width, height int) {
	if s.Height != 0 {
		return s.Width, s.Height
	}
	shapeX, shapeY := 1280, 720
	if s.TopDown {
		shapeX, shapeY = snapshot.Heightmap().Width, snapshot.Heightmap().Height
	}
	scale := cmp.Or(float64(s.Width)/float64(max(shapeX, shapeY)), 1)
	return max(1, int(math.Round(scale*float64(shapeX)))), max(1, int(math.Round(scale*float64(shapeY))))
}

func (s PictureOptions) drawWith(
	ctx context.Context, renderer *render.Renderer, snapshot *sim.Snapshot,
) (*image.RGBA, error) {
	s.Width, s.Height = s.sizeFor(snapshot)
	if s.Low != 0 || s.High != 0 {
		s.High = max(s.High, rangeOf(snapshot).High) // uplift can make mountains of a plain
	}
	return renderer.Draw(ctx, snapshot, s.View, s.Width, s.Height)
}

func CheckPictureName(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("%s: pictures are written as PNG; end the name in .png", path)
	}
	return nil
}

func Picture(ctx context.Context, path string, frame *image.RGBA) error {
	if err := CheckPictureName(path); err != nil {
		return err
	}
	return atomicfile.WriteContext(ctx, path, func(w io.Writer) error { return png.EncodePicture(w, frame) })
}
