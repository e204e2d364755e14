// Package variations is the gallery of the present take with other seeds.
package variations

import (
	"context"

	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/thumbnail"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const (
	columns, rows = 5, 3
	maxTiles      = 300 // each holds a picture
)

type Document interface {
	State() *document.State
	ChooseSeed(seed string)
}

type Dialog struct {
	Doc     Document
	Dialogs *dialog.Stack
	Tasks   *task.Runner
	Engine  sim.Options
	View    func() render.View
}

// variation is a tile on its way to a picture.
type variation struct {
	seed     string
	tile     *look.Tile
	snapshot *sim.Snapshot
}

// Open offers the present take with its own seed, and then with others.
func (d *Dialog) Open() {
	state := d.Doc.State()
	help := "Your settings and strokes with other seeds, in rough. Pick one to run it."
	if state.Moment.Source() != nil {
		help += " On a heightmap, a seed changes only the details."
	}
	g := d.Dialogs.NewGallery("Variations", columns, rows)
	queue := make(chan variation, maxTiles)
	seeds := []string{state.Recipe.Get(recipes.SeedKey)}
	more := look.NewIconButton("More", theme.ContentAddIcon(), nil)
	addPage := func() {
		older := drain(queue) // the page in sight goes first
		first := len(g.Tiles)
		seeds = document.MoreSeeds(seeds, first+g.Columns*rows-len(seeds))
		for _, seed := range seeds[first:] {
			title := "Seed " + seed
			if seed == seeds[0] {
				title += ", the present one"
			}
			tile := look.NewTile(title, nil)
			tile.SetNote("Eroding…")
			g.Add(tile, help, g.Box.Closing(func() { d.Doc.ChooseSeed(seed) }))
			queue <- variation{seed: seed, tile: tile}
		}
		for _, v := range older {
			queue <- v
		}
		look.SetEnabled(more, len(seeds)+g.Columns*rows <= maxTiles)
		g.Reflow()
		g.GoTo(len(g.Tiles) - 1)
		g.GoTo(first)
	}
	more.OnTapped = addPage
	g.Open(more)
	addPage()
	g.Box.SetOnClosed(d.fillTiles(state, queue))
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

// fillTiles works until stop. Eroding and drawing take a goroutine each, as either may hold an OpenGL context.
func (d *Dialog) fillTiles(state *document.State, queue <-chan variation) (stop func()) {
	ctx, cancel := context.WithCancel(d.Tasks.Context())
	fail := func(err error) {
		if ctx.Err() == nil {
			cancel()
			d.Tasks.OnMain(func() { d.Dialogs.Inform("No Variations", words.Sentence(err.Error())) })
		}
	}
	view, scale := thumbnail.View(d.View()), d.Dialogs.Canvas().Scale()
	options := d.Engine
	options.Backend = state.Choice
	options.Device = state.Device
	eroded := make(chan variation)
	d.Tasks.Start(func() {
		defer close(eroded)
		engine, err := document.NewVariations(options, state.Moment)
		if err != nil {
			fail(err)
			return
		}
		defer engine.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case v := <-queue:
				v.snapshot, err = engine.Sketch(ctx, v.seed, view.Layers()...)
				if err != nil {
					fail(err)
					return
				}
				eroded <- v
			}
		}
	})
	d.Tasks.Start(func() {
		renderer := thumbnail.NewRenderer()
		defer renderer.Close()
		for v := range eroded {
			if picture, err := renderer.Draw(ctx, v.snapshot, view, scale); err != nil {
				fail(err)
			} else {
				d.Tasks.OnMain(func() { v.tile.SetPicture(picture) })
			}
		}
	})
	return cancel
}
