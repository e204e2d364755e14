package app

import (
	"fmt"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
)

const sizeMatters = "This recipe is not coarse to fine, so its result depends on the size: a build at another size will look different."

// outputBar is under every panel: the two sizes, and the way from one to the other.
type outputBar struct {
	bar     fyne.CanvasObject
	preview *control.Select
	build   *look.Button
	caveat  *look.Caption
	badge   *look.Badge // over the viewport
}

func outputSizes() (sizes []string) {
	for _, size := range document.OutputSizes {
		sizes = append(sizes, strconv.Itoa(size))
	}
	return sizes
}

func newOutputBar(e *editor) *outputBar {
	o := &outputBar{preview: control.NewSelect(), caveat: look.NewCaption(sizeMatters), badge: look.NewBadge()}
	for _, size := range document.PreviewSizes {
		name := strconv.Itoa(size)
		if size == document.FullPreview {
			name = "full"
		}
		o.preview.Options = append(o.preview.Options, name)
	}
	o.preview.OnChanged = func(string) {
		e.keeper.Preview = document.PreviewSizes[o.preview.SelectedIndex()]
		e.doc.SetPreview(e.keeper.Preview)
	}
	o.build = look.NewMainButton("Build…", e.afterTyping(e.builds.ask))
	o.build.Icon = theme.ConfirmIcon()

	terrain, param, _ := recipes.LookUp(e.doc.State().Recipe, recipes.SizeKey)
	param.Label = "Output size"
	size := e.bind(terrain, param, control.Style{Presets: append([]string{"auto"}, outputSizes()...)})
	size.ShowHelp(false)
	o.bar = container.NewVBox(widget.NewSeparator(), look.Inset(container.NewVBox(o.caveat.RichText, size,
		container.NewBorder(nil, nil, container.NewHBox(widget.NewLabel("Preview size"), look.Wide(76, o.preview)), nil, o.build))))
	return o
}

func (o *outputBar) show(state *document.State, settled bool) {
	if i := slices.Index(document.PreviewSizes, state.Sizes.Preview); settled && i != o.preview.SelectedIndex() {
		o.preview.Selected = o.preview.Options[i]
		o.preview.Refresh()
	}
	setVisible(o.caveat, !recipes.CoarseToFine(state.Recipe))

	ground := state.Snapshot.Heightmap()
	switch size := fmt.Sprintf("%d × %d", ground.Width, ground.Height); {
	case state.Scrubbing, state.Recomputing: // whose pictures may be coarser than the terrain
	case state.Built:
		o.badge.Set("Build  "+size, true)
	case state.Sizes.Reduced():
		o.badge.Set(fmt.Sprintf("Preview  %s, of %d × %d", size, state.Sizes.Width, state.Sizes.Height), false)
	default:
		o.badge.Set("Output size  "+size, false)
	}
}
