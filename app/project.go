package app

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	native "github.com/sqweek/dialog"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/render"
)

// viewRest is how long the view must be still before the document is told, as each command costs it a state.
const viewRest = 500 * time.Millisecond

// projects opens and saves the work, and keeps its view and title.
type projects struct {
	editor *editor
	saves  []func(error) // of those under way, oldest first
	guard

	opened     *render.View // that came with a project, and has been shown
	seen, told render.View
	moved      time.Time
}

func (p *projects) clear() { p.startAnew(p.editor.doc.Clear) }

func (p *projects) startAnew(start func()) {
	e := p.editor
	p.beforeDiscarding("starting anew", func() {
		start()
		e.exporter.last = nil
		e.viewport.resetCamera()
		e.tabs.SelectIndex(0)
	})
}

func (p *projects) open(path string) {
	p.beforeDiscarding("opening "+filepath.Base(path), func() {
		if project.Is(path) || recipes.Is(path) {
			p.editor.doc.Open(path)
		} else {
			p.editor.importFile(path, false)
		}
	})
}

func (p *projects) save() { p.withPath(p.saveTo) }

func (p *projects) saveAs() { p.askPath(p.editor.files.stem(), p.saveTo) }

func (p *projects) saveTo(path string) { p.saveWith(p.editor.doc.Save, path) }

func (p *projects) saveWith(save func(path string), path string) {
	p.write(save, path, func(err error) { p.resolve(err, path, p.saveWith) })
}

// resolve asks what to do if a save has failed as the file holds someone else's work, and then saves again.
func (p *projects) resolve(failure error, path string, again func(save func(path string), path string)) {
	if !errors.Is(failure, project.ErrChanged) {
		return
	}
	e := p.editor
	e.queue("changed "+path, func() {
		text := filepath.Base(path) + " has been changed by another window or program since this one opened or saved it.\n\n" +
			"Save As keeps both. Replace loses what the other has saved."
		box := e.newPrompt("The File Has Changed", paragraph(text))
		saveAs := closing(box, func() { p.askPath(e.files.stem()+" copy", func(other string) { again(e.doc.Save, other) }) })
		replace := closing(box, func() { again(e.doc.SaveOver, path) })
		e.showPrompt(box, saveAs, look.NewButton("Replace", replace), look.NewButton("Cancel", box.Hide), look.NewMainButton("Save As…", saveAs))
	})
}

// withPath asks for one if the project has none yet.
func (p *projects) withPath(then func(path string)) {
	if path := p.editor.doc.State().Path; path != "" {
		then(path)
	} else {
		p.askPath(p.editor.files.stem(), then)
	}
}

func (p *projects) askPath(stem string, then func(path string)) {
	f := p.editor.files
	dialog := native.File().Title("Save Project").Filter("Gully projects", project.Extension[1:])
	f.save(dialog, stem+project.Extension, then)
}

func (p *projects) write(save func(path string), path string, done func(error)) {
	p.tellView()
	x, before := p.editor.exporter, fileOf(p.editor.shown)
	p.saves = append(p.saves, func(err error) {
		if err == nil && x.lastOf == before { // it is the same terrain under its new name
			x.lastOf = path
		}
		done(err)
	})
	p.editor.status.say("Saving " + filepath.Base(path) + "…")
	save(path)
}

// hear takes note of what has been opened or saved.
func (p *projects) hear(m document.Message) {
	e, file := p.editor, cmp.Or(m.Opened, m.Saved)
	if file == "" {
		return
	}
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	switch {
	case m.Err == nil:
		e.files.folder = filepath.Dir(file)
		e.keeper.changeRecent(func(s *settings.Settings) { s.AddRecent(file) })
	case m.Opened != "":
		e.offMain(func() func() {
			if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return func() { e.keeper.changeRecent(func(s *settings.Settings) { s.DropRecent(file) }) }
		})
	default:
		e.status.say("The project has not been saved.")
		p.waiting = nil
	}
	if m.Opened != "" && m.Err == nil && !project.Is(file) {
		e.viewport.resetCamera()
	}
	if m.Saved != "" && len(p.saves) > 0 {
		done := p.saves[0]
		p.saves = p.saves[1:]
		done(m.Err)
	}
}

// show comes after the panels', so that a project's palette wins over its preset's.
func (p *projects) show(state *document.State, settled bool) {
	e := p.editor
	if title := titleOf(state); title != e.window.Title() {
		e.window.SetTitle(title)
	}
	if state.View != p.opened {
		if p.opened = state.View; p.opened == nil {
			e.viewport.resetCamera()
		} else {
			e.viewport.change(func(view *render.View) {
				overlay := view.Overlay // it belongs to the brush in hand
				*view = *p.opened
				view.Overlay, view.Draft = overlay, false
			})
		}
	}
	if e.viewport.view != p.seen {
		p.seen, p.moved = e.viewport.view, time.Now()
	} else if time.Since(p.moved) > viewRest {
		p.tellView()
	}
	p.decide(state, settled)
}

func (p *projects) tellView() {
	if view := p.editor.viewport.view; view != p.told {
		p.told = view
		p.editor.doc.SetView(view)
	}
}

// fileOf is the project's file, or else the source's, or "".
func fileOf(state *document.State) string {
	return cmp.Or(state.Path, state.Recipe.Get(recipes.SourceKey))
}

func titleOf(state *document.State) string {
	name := filepath.Base(cmp.Or(fileOf(state), "Untitled"))
	switch {
	case state.Modified:
		name = "*" + name
	case fileOf(state) == "":
		return metadata.Name
	}
	return name + " - " + metadata.Name
}

func (p *projects) recentActions() []action {
	actions, keeper := []action{}, p.editor.keeper
	for _, path := range keeper.Recent {
		actions = append(actions, action{label: filepath.Base(path) + "   in " + shortFolder(filepath.Dir(path)), run: func() { p.open(path) }})
	}
	if len(actions) > 0 {
		actions = append(actions, divider, action{label: "Clear the List", run: func() { keeper.changeRecent(func(s *settings.Settings) { s.Recent = nil }) }})
	}
	return actions
}
