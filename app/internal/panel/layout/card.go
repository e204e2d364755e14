package layout

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/layouttool"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/sim"
)

// Card has the values of the selected object.
type Card struct {
	Position, Point *Place
	Facts           *look.Caption // of a road

	panel    *Panel
	section  sim.Section
	content  *fyne.Container
	keys     []string // that are bound
	controls []*control.Control
	file     *widget.Label // of a stamp
	measured *sim.Snapshot // that Facts are of

	fold     *look.Fold
	borrowed *fyne.Container // the values that a preset fills in; empty until it is first opened
}

func newCard(p *Panel, section sim.Section) *Card {
	c := &Card{panel: p, section: section, Facts: look.NewCaption(""), borrowed: container.NewVBox()}
	c.Position = newPlace(p.tool, false)
	c.Point = newPlace(p.tool, layouttool.TakesHeights(section.Kind))
	c.content = container.NewVBox(c.Point.Content)
	c.addOwnParts()
	for _, param := range section.Params {
		if param.Key != panel.EnabledKey && !isBorrowed(param) {
			c.content.Add(c.bind(param))
		}
	}
	c.content.Add(c.Position.Content)
	if slices.ContainsFunc(section.Params, isBorrowed) {
		title := map[string]string{"stamp": "The Preset's Noise", "region": "Scales and Strata Here"}[section.Kind]
		c.fold = look.NewFold(title, p.dialogs.AfterTyping(c.toggleBorrowed))
		c.fold.Set(false, true)
		c.borrowed.Hide()
		c.content.Add(look.Card(container.NewVBox(c.fold.Container, c.borrowed)))
	}
	c.showHelp(p.hints.Checked)
	return c
}

func isBorrowed(param sim.Param) bool { return strings.Contains(param.Key, ".") }

// addOwnParts adds what only some kinds have.
func (c *Card) addOwnParts() {
	p := c.panel
	button := func(text string, action func()) *look.Button {
		return look.NewButton(text, p.dialogs.AfterTyping(action))
	}
	switch c.section.Kind {
	case "road":
		c.content.Add(look.Row(nil, c.Facts.RichText, container.NewCenter(button("Reroute", p.tool.Reroute))))
	case "river":
		about := look.NewCaption("It flows the way that its arrows point.")
		c.content.Add(look.Row(nil, about.RichText, button("Reverse", p.tool.Reverse)))
	case "stamp":
		c.file = look.NewTruncated("")
		c.content.Add(look.Row(nil, c.file, button("Choose Heightmap…", c.chooseFile)))
		c.addPreset("Landscape", "The preset whose landscape is the stamp, in place of a heightmap.")
	case "region":
		c.addPreset("Erodes as", "A preset for this area alone. Its stages appear in the Erosion panel.")
	}
}

func (c *Card) addPreset(label, help string) {
	param := sim.Param{Key: "preset", Label: label, Help: help}
	list := c.panel.controls.BindText(c.section, param, func(*sim.Recipe) []string { return sim.Presets() })
	c.keys = append(c.keys, param.Key)
	c.controls = append(c.controls, list)
	c.content.Add(list)
}

func (c *Card) chooseFile() {
	c.panel.hooks.AskImage("Stamp", "Heightmaps", func(path string) { c.panel.tool.SetFile(c.section.Name, path) })
}

func (c *Card) bind(param sim.Param) *control.Control {
	bound := c.panel.controls.Bind(c.section, param, control.Style{Shuffle: param.Key == "seed"})
	c.keys = append(c.keys, param.Key)
	c.controls = append(c.controls, bound)
	return bound
}

func (c *Card) unbind() {
	for _, key := range c.keys {
		c.panel.controls.Unbind(c.section.Name + "." + key)
	}
}

func (c *Card) toggleBorrowed() {
	if len(c.borrowed.Objects) == 0 {
		for _, param := range c.section.Params {
			if isBorrowed(param) {
				c.borrowed.Add(c.bind(param))
			}
		}
		c.showHelp(c.panel.hints.Checked)
	}
	look.SetVisible(c.borrowed, c.borrowed.Hidden)
	c.fold.Set(!c.borrowed.Hidden, true)
	look.Reflow(c.panel.scroll)
	look.ScrollTo(c.panel.scroll, c.content.Objects[len(c.content.Objects)-1])
}

func (c *Card) showHelp(wanted bool) {
	for _, each := range c.controls {
		each.ShowHelp(wanted)
	}
}

// show reports whether the card must be laid out anew.
func (c *Card) show(o sim.Object, point int) (moved bool) {
	p := c.panel
	hasPoint := point != layouttool.NoPoint
	moved = hasPoint == c.Point.Content.Hidden
	look.SetVisible(c.Point.Content, hasPoint)
	if hasPoint {
		c.Point.show(p.state, fmt.Sprintf("Point %d of %d", point+1, len(o.Points)), o, point)
		if moved {
			p.scroll.ScrollToTop()
		}
	}
	c.Position.show(p.state, "Position", o, layouttool.NoPoint)
	switch o.Kind {
	case "road":
		if !p.state.Running && p.state.Snapshot != c.measured { // or it would flicker with each level
			c.measured = p.state.Snapshot
			c.Facts.Set(describeRoad(p.tool.Profile(o)), theme.ColorNameForeground)
		}
	case "stamp":
		if name := filepath.Base(cmp.Or(p.tool.Recipe().Get(o.Name+".file"), "No file")); name != c.file.Text {
			c.file.SetText(name)
		}
	}
	return moved
}

func describeRoad(p sim.Profile) string {
	metres := func(depth float64) string { return hud.Metres(math.Round(10*depth) / 10) }
	return fmt.Sprintf("%s long%ssteepest grade %.1f%%\nDeepest cut %s%shighest fill %s",
		hud.Metres(p.Length), words.Separator, 100*p.Grade, metres(p.Cut), words.Separator, metres(p.Fill))
}
