package app

import (
	"context"
	"image"

	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const (
	variationColumns, variationRows = 5, 3
	maxVariations                   = 300 // each holds a picture
)

// variation is a tile on its way to a picture.
type variation struct {
	seed     string
	tile     *look.Tile
	snapshot *sim.Snapshot
}

// showVariations offers the present take with its own seed, and then with others.
func (e *editor) showVariations() {
	state := e.doc.State()
	ctx, cancel := context.WithCancel(context.Background())
	g, wanted := e.newGallery("Variations", variationColumns, variationRows), make(chan variation, maxVariations)
	help := "Your settings and strokes with other seeds, in rough. Pick one to run it."
	if state.Moment.Source() != nil {
		help += " On a heightmap, a seed changes only the details."
	}
	seeds, more := []string{state.Recipe.Get(recipes.SeedKey)}, look.NewIconButton("More", theme.ContentAddIcon(), nil)
	addPage := func() {
		first, older := len(g.tiles), drain(wanted) // the page in sight goes first
		seeds = document.MoreSeeds(seeds, first+g.columns*variationRows-len(seeds))
		for _, seed := range seeds[first:] {
			title := "Seed " + seed
			if seed == seeds[0] {
				title += ", the present one"
			}
			tile := look.NewTile(title, nil)
			tile.SetNote("Eroding…")
			g.add(tile, help, closing(g.box, func() { e.doc.ChooseSeed(seed) }))
			wanted <- variation{seed: seed, tile: tile}
		}
		for _, v := range older {
			wanted <- v
		}
		enable(more, len(seeds)+g.columns*variationRows <= maxVariations)
		g.layOut()
		g.goTo(len(g.tiles) - 1)
		g.goTo(first)
	}
	more.OnTapped = addPage
	e.showGallery(g, more, look.NewButton("Close", g.box.Hide))
	g.box.SetOnClosed(cancel)
	addPage()
	e.sketch(ctx, cancel, state, wanted)
}

func drain(queue <-chan variation) (left []variation) {
	for {
		select {
		case v := <-queue:
			left = append(left, v)
		default:
			return left
		}
	}
}

// sketch fills tiles in until ctx ends. Eroding and drawing take a goroutine each, as either may hold an OpenGL context.
func (e *editor) sketch(ctx context.Context, cancel func(), state *document.State, wanted <-chan variation) {
	view, options, eroded := e.thumbnailView(), e.engine, make(chan variation)
	scale := e.window.Canvas().Scale()
	size := image.Pt(int(scale*look.PictureSize.Width), int(scale*look.PictureSize.Height))
	options.Backend = state.Choice
	options.Device = state.Device
	fail := func(err error) {
		if ctx.Err() == nil {
			cancel()
			e.onMain(func() { e.inform("No Variations", sentence(err.Error())) })
		}
	}
	e.working.Go(func() {
		defer crash.Guard()
		select {
		case <-e.closing:
			cancel()
		case <-ctx.Done():
		}
	})
	e.working.Go(func() {
		defer close(eroded)
		defer crash.Guard()
		variations, err := document.NewVariations(options, state.Moment)
		if err != nil {
			fail(err)
			return
		}
		defer variations.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case v := <-wanted:
				if v.snapshot, err = variations.Sketch(ctx, v.seed, view.Layers()...); err != nil {
					fail(err)
					return
				}
				eroded <- v
			}
		}
	})
	e.working.Go(func() {
		defer crash.Guard()
		pictures := newThumbnailer()
		defer pictures.Close()
		for v := range eroded {
			if picture, err := pictures.draw(ctx, v.snapshot, view, size); err != nil {
				fail(err)
			} else {
				e.onMain(func() { v.tile.SetPicture(picture) })
			}
		}
	})
}
