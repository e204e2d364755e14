package app

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/internal/document"
)

// status is the line at the foot of the window: the latest news, the terrain's size and the back end.
type status struct {
	bar         fyne.CanvasObject
	news, facts *widget.Label
}

func newStatus() *status {
	s := &status{news: widget.NewLabel(""), facts: widget.NewLabel("")}
	// An export's height range must be read whole, and is worth copying.
	s.news.Wrapping, s.news.Selectable = fyne.TextWrapWord, true
	s.bar = container.NewBorder(nil, nil, nil, s.facts, s.news)
	return s
}

func (s *status) say(text string) { s.news.SetText(text) }

func (s *status) show(state *document.State) {
	ground := state.Snapshot.Heightmap()
	if text := fmt.Sprintf("%d × %d cells of %.4g m  ·  %s", ground.Width, ground.Height, ground.CellSize, state.Backend); text != s.facts.Text {
		s.facts.SetText(text)
	}
}
