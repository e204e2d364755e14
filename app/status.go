package app

import (
	"fmt"
	"math"
	"runtime/metrics"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// gaugeInterval is the least between changes to the speed and the memory: on a software driver, a repaint costs as much as a frame.
const gaugeInterval = time.Second

// status is the line at the foot of the window: the latest news, the terrain's size, the back end, its speed and the memory.
type status struct {
	ground      sim.Heightmap     // only its size
	bar, aside  fyne.CanvasObject // the whole, and the part with the facts
	news, facts *widget.Label
	room        *canvas.Rectangle // for the facts. It only grows, or the news would wrap anew and move the viewport

	gauges   string
	measured time.Time
	of       *document.State // that facts shows
}

func newStatus() *status {
	s := &status{news: widget.NewLabel(""), facts: &widget.Label{SizeName: theme.SizeNameCaptionText, Alignment: fyne.TextAlignTrailing}, room: &canvas.Rectangle{}}
	// An export's height range must be read whole, and is worth copying.
	s.news.Wrapping, s.news.Selectable = fyne.TextWrapWord, true
	s.aside = container.NewCenter(container.NewStack(s.room, s.facts))
	s.bar = container.NewBorder(nil, nil, nil, s.aside, look.Low(3, s.news))
	return s
}

func (s *status) say(text string) { s.news.SetText(text) }

// show is for every tick. The facts give way while progress bars crowd the line.
func (s *status) show(state *document.State, crowded bool) {
	if crowded == s.aside.Visible() {
		setVisible(s.aside, !crowded)
		s.bar.Refresh()
	}
	if time.Since(s.measured) >= gaugeInterval {
		s.measured, s.gauges = time.Now(), gauges(state, memoryInUse())
	} else if state == s.of {
		return
	}
	s.of = state
	if !state.Scrubbing && !state.Recomputing || s.ground.Width == 0 { // whose pictures may be coarser than the terrain
		s.ground = state.Snapshot.Heightmap()
		s.ground.Values = nil
	}
	ground := s.ground
	backend := shortened(state.Backend, 36) // some drivers give a device a long name
	if text := fmt.Sprintf("%d × %d cells of %.4g m  ·  %s%s", ground.Width, ground.Height, ground.CellSize, backend, s.gauges); text != s.facts.Text {
		s.facts.SetText(text)
		s.room.SetMinSize(s.room.MinSize().Max(s.facts.MinSize()))
	}
}

func gauges(state *document.State, memory uint64) (text string) {
	if millions := state.Rate / 1e6; millions >= 10 {
		text = fmt.Sprintf("  ·  %.0f M steps/s", millions)
	} else if millions > 0 {
		text = fmt.Sprintf("  ·  %.2g M steps/s", millions)
	}
	const coarse = 10 << 20 // so that an idle window has nothing new to show
	return text + fmt.Sprintf("  ·  Memory %s, history %.0f%% of %s",
		inBytes(int(math.Ceil(float64(memory)/coarse))*coarse), 100*float64(state.HistoryBytes)/float64(state.Budget), inBytes(state.Budget))
}

// memoryInUse is what Go holds of the system's, which leaves out the graphics driver's.
func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}

// budgetActions offer sizes for the history.
func (e *editor) budgetActions() (actions []action) {
	for mib := 128; mib <= 16<<10; mib *= 2 {
		actions = append(actions, action{label: inBytes(mib << 20), checked: func() bool { return e.doc.State().Budget == mib<<20 }, run: func() {
			e.keeper.HistoryMiB = mib
			e.doc.SetBudget(mib << 20)
		}})
	}
	return actions
}
