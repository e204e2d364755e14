// Package layout is the panel with the kinds of object to add, the list of those that are there, and the values of
// the selected one.
package layout

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/layouttool"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// Title is that of the tab.
const Title = "Layout"

type Document interface{ Shown() *document.State }

type Hooks struct {
	AskImage func(title, kind string, then func(path string))
	Import   func()
}

// Panel mirrors the tool, which has the selection.
type Panel struct {
	panel.Page
	Kinds     map[string]*hud.Button
	Import    *look.Button
	FindsWays *control.Check
	List      *List
	Card      *Card // nil while nothing is selected

	doc      Document
	tool     *layouttool.Tool
	controls *panel.Controls
	dialogs  *dialog.Stack
	tips     *hud.Tips
	hooks    Hooks
	hints    *control.Check // whether the values explain themselves
	about    *look.Caption  // of the panel, or of the kind that is being drawn
	heading  *heading
	body     *fyne.Container
	scroll   *container.Scroll

	revision int // the tool's, as it is shown
	state    *document.State
	height   float32
	drawing  string
}

func New(doc Document, tool *layouttool.Tool, controls *panel.Controls, dialogs *dialog.Stack, tips *hud.Tips,
	hooks Hooks) *Panel {
	p := &Panel{doc: doc, tool: tool, controls: controls, dialogs: dialogs, tips: tips, hooks: hooks}
	p.List = newList(tool, dialogs, tips)
	p.heading = newHeading(tool, dialogs, tips)
	p.about = look.NewCaption("")
	p.FindsWays = control.NewCheck("Find a way between two clicks", tool.SetFindsWays)
	p.body = container.NewVBox()
	p.scroll = container.NewVScroll(look.Inset(p.body))
	top := look.Padded(4, 0, 6, 10,
		container.NewVBox(p.newKinds(), p.List.Content, p.about.RichText, p.FindsWays, p.heading.Container))
	p.Page = panel.Page{Title: Title, Content: container.NewBorder(top, nil, nil, nil, p.scroll)}
	return p
}

func (p *Panel) newKinds() fyne.CanvasObject {
	grid := container.NewGridWithColumns(4)
	p.Kinds = map[string]*hud.Button{}
	for _, kind := range sim.ObjectKinds() {
		button := p.tips.NewIconButton(kind.Label, kind.Kind, "", p.dialogs.AfterTyping(func() {
			if p.tool.Drawing() == kind.Kind {
				p.tool.Select("")
			} else {
				p.tool.Draw(kind.Kind)
			}
		}))
		button.Alignment = widget.ButtonAlignLeading
		p.Kinds[kind.Kind] = button
		grid.Add(button)
	}
	p.Import = look.NewQuietButton("Import…", theme.FolderOpenIcon(), p.dialogs.AfterTyping(p.hooks.Import))
	p.Import.Alignment = widget.ButtonAlignLeading
	p.hints = control.NewCheck("Hints", func(on bool) {
		if p.Card != nil {
			p.Card.showHelp(on)
			look.Reflow(p.scroll)
		}
	})
	grid.Add(p.Import)
	grid.Add(p.hints)
	return look.Card(grid)
}

// Tick follows the tool and the document, while the panel is in sight.
func (p *Panel) Tick() {
	state := p.doc.Shown()
	height := p.Content.Size().Height
	if p.tool.Revision() == p.revision && state == p.state && height == p.height {
		return
	}
	p.height = height
	p.revision = p.tool.Revision()
	p.state = state
	selected, point, found := p.tool.Selection()
	moved := p.List.show(p.tool.Objects(), selected.Name)
	moved = p.List.fit(height) || moved
	moved = p.showKinds(found) || moved
	moved = p.showCard(selected, point, found) || moved
	if moved {
		look.Reflow(p.Content)
		p.List.reveal()
	}
}

// showKinds, like the other parts, reports whether the panel must be laid out anew.
func (p *Panel) showKinds(hasSelection bool) (moved bool) {
	drawing := p.tool.Drawing()
	about := "Click an object, here or on the map, to change it."
	if len(p.tool.Objects()) == 0 {
		about = "Compose the map: choose a kind above, and put it on the ground."
	}
	for _, kind := range sim.ObjectKinds() {
		p.Kinds[kind.Kind].Highlight(kind.Kind == drawing)
		if kind.Kind == drawing {
			about = kind.Help
		}
	}
	p.about.Set(about, theme.ColorNamePlaceHolder)
	moved = drawing != p.drawing || p.about.Hidden != hasSelection
	p.drawing = drawing
	look.SetVisible(p.about, !hasSelection)
	look.SetVisible(p.FindsWays, drawing == "road")
	return moved
}

func (p *Panel) showCard(selected sim.Object, point int, found bool) (moved bool) {
	look.SetVisible(p.heading.Container, found)
	if c := p.Card; c != nil && (c.section.Name != selected.Name || c.section.Kind != selected.Kind) {
		c.unbind()
		p.Card = nil
		p.body.Objects = nil
		moved = true
	}
	if !found {
		return moved
	}
	if p.Card == nil {
		section, _ := p.tool.Recipe().Section(selected.Name)
		p.Card = newCard(p, section)
		p.body.Objects = []fyne.CanvasObject{p.Card.content}
		p.scroll.ScrollToTop()
		moved = true
	}
	p.heading.show(selected)
	return p.Card.show(selected, point) || moved
}

// heading is the selected object's name, and what can be done to it as a whole.
type heading struct {
	*fyne.Container
	tool     *layouttool.Tool
	name     *widget.Label
	up, down *hud.Button
}

func newHeading(tool *layouttool.Tool, dialogs *dialog.Stack, tips *hud.Tips) *heading {
	h := &heading{tool: tool, name: look.NewBold("")}
	h.name.Truncation = fyne.TextTruncateEllipsis
	buttons := container.NewHBox()
	add := func(icon fyne.Resource, tip string, action func()) *hud.Button {
		button := tips.NewButton("", icon, tip, dialogs.AfterTyping(action))
		button.Importance = widget.LowImportance
		buttons.Add(button)
		return button
	}
	add(theme.DocumentCreateIcon(), "Rename (F2)", tool.AskName)
	add(theme.ContentCopyIcon(), "Duplicate (Ctrl+D)", tool.Duplicate)
	h.up = add(theme.MoveUpIcon(), "Earlier\nA later object lies over an earlier one.", func() { tool.Reorder(-1) })
	h.down = add(theme.MoveDownIcon(), "Later\nA later object lies over an earlier one.", func() { tool.Reorder(1) })
	add(theme.DeleteIcon(), "Delete (Delete)", tool.Delete)
	h.Container = container.NewVBox(look.Row(nil, h.name, buttons), widget.NewSeparator())
	return h
}

func (h *heading) show(selected sim.Object) {
	if h.name.Text != selected.Name {
		h.name.SetText(selected.Name)
	}
	objects := h.tool.Objects()
	look.SetEnabled(h.up, objects[0].Name != selected.Name)
	look.SetEnabled(h.down, objects[len(objects)-1].Name != selected.Name)
}
