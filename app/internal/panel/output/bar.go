// Package output is the bar under every panel: the two sizes, and the way from one to the other.
package output

import (
	"fmt"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
)

// Bar has the output size, the preview size and the Build button.
type Bar struct {
	Content    fyne.CanvasObject
	Build      *look.Button
	Badge      *look.Badge // goes over the viewport, and says which size that shows
	preview    *control.Select
	showsBuild bool
	caveat     *look.Caption
}

func New(controls *panel.Controls, dialogs *dialog.Stack, setPreview func(size int), build func()) *Bar {
	b := &Bar{Badge: look.NewBadge(), preview: control.NewSelect(), caveat: look.NewCaption(words.SizeCaveat)}
	for _, size := range document.PreviewSizes {
		name := strconv.Itoa(size)
		if size == job.FullPreview {
			name = "full"
		}
		b.preview.Options = append(b.preview.Options, name)
	}
	b.preview.OnChanged = func(string) { setPreview(document.PreviewSizes[b.preview.SelectedIndex()]) }
	b.Build = look.NewMainButton("Build…", dialogs.AfterTyping(build))
	b.Build.Icon = theme.ConfirmIcon()

	section, param, _ := recipes.LookUp(controls.Recipe(), recipes.SizeKey)
	param.Label = "Output size"
	size := controls.Bind(section, param, control.Style{Presets: append([]string{"auto"}, words.OutputSizes()...)})
	size.ShowHelp(false)
	preview := container.NewHBox(widget.NewLabel("Preview size"), look.Wide(76, b.preview))
	rows := container.NewVBox(b.caveat.RichText, size, look.Row(preview, b.Build, nil))
	b.Content = container.NewVBox(widget.NewSeparator(), look.Inset(rows))
	return b
}

// ShowState leaves the list alone until the document has settled, as a choice may be on its way.
func (b *Bar) ShowState(state *document.State, settled bool) {
	if i := slices.Index(document.PreviewSizes, state.Sizes.Preview); settled && i != b.preview.SelectedIndex() {
		b.preview.Selected = b.preview.Options[i]
		b.preview.Refresh()
	}
	look.SetVisible(b.caveat, !recipes.CoarseToFine(state.Recipe))

	heights := state.Snapshot.Heightmap()
	switch size := fmt.Sprintf("%d × %d", heights.Width, heights.Height); {
	case state.Scrubbing, state.Recomputing: // whose snapshots may be coarser than the terrain
		if b.showsBuild && !state.Built {
			b.Badge.Set("Preview", false)
		}
		return
	case state.Built:
		b.Badge.Set("Build  "+size, true)
	case state.Sizes.Reduced():
		b.Badge.Set(fmt.Sprintf("Preview  %s, of %d × %d", size, state.Sizes.Width, state.Sizes.Height), false)
	default:
		b.Badge.Set("Output size  "+size, false)
	}
	b.showsBuild = state.Built
}
