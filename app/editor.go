package app

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/sim"
)

const (
	panelWidth = 372
	tick       = time.Second / 60
)

// editor is the window. Its widgets belong to Fyne's thread, and hold no truth: each tick, they follow the document.
type editor struct {
	app    fyne.App
	window fyne.Window
	doc    *document.Document
	shown  *document.State

	engine  sim.Options
	folders settings.Folders
	keeper  *keeper

	viewport  *viewport
	workspace *workspace
	tabs      *container.AppTabs
	controls  map[string]binding // by key, and main ones after mainPrefix
	preset    *presetPanel
	erosion   *erosionPanel
	masks     *masksPanel
	terrain   *terrainPanel
	view      *viewPanel
	output    *outputBar
	builds    *builds
	transport *transport
	status    *status
	menus     *menus
	files     *files
	projects  *projects
	film      *film
	exporter  *exporter
	importer  *importer // nil unless a file is being looked at

	prompts    []*dialog.CustomDialog // those that are open, from the bottom up
	notices    []notice
	promptKeys map[fyne.KeyName]func() // of the dialog on top

	inbox struct {
		sync.Mutex
		messages []document.Message
	}
	working  sync.WaitGroup // the jobs that quitting waits for
	lastJob  chan struct{}  // closed when those of offMain so far are over
	changed  chan struct{}  // spares an answer the wait for the next tick
	closing  chan struct{}
	ended    atomic.Bool // whether Fyne's loop is over, after which quitting it would panic
	shutDown func()      // waits for the background goroutines; may be called twice
}

func newEditor(a fyne.App, options document.Options, folders settings.Folders) (e *editor, err error) {
	e = &editor{app: a, engine: options.Engine, folders: folders, controls: map[string]binding{}, closing: make(chan struct{}), changed: make(chan struct{}, 1)}
	if e.keeper, err = newKeeper(e); errors.Is(err, settings.ErrNewer) {
		e.post(document.Message{Text: sentence(err.Error())}) // a dialog at every start would nag
	} else if err != nil {
		e.notice("The Settings Were Not Read", sentence(err.Error()))
	}
	options.Changed = func() {
		select {
		case e.changed <- struct{}{}:
		default:
		}
	}
	options.Notify, options.Recovery = e.post, folders.Recovery
	e.keeper.adjust(&options)
	if e.doc, err = document.New(options); err != nil {
		return nil, err
	}
	e.window = a.NewWindow(metadata.Name)
	e.viewport, e.files, e.status = newViewport(e), newFiles(e), newStatus()
	e.film, e.exporter, e.projects = newFilm(e), newExporter(e), &projects{editor: e}
	e.erosion, e.terrain, e.view = newErosionPanel(e), newTerrainPanel(e), newViewPanel(e)
	e.preset, e.masks, e.builds = newPresetPanel(e), newMasksPanel(e), &builds{editor: e}
	e.output = newOutputBar(e)
	e.workspace = newWorkspace(e)
	e.transport = newTransport(e)
	e.shutDown = sync.OnceFunc(func() {
		close(e.closing)
		e.workspace.wait()
		e.working.Wait()
		e.doc.Close()
	})

	tab := func(name string, content fyne.CanvasObject) *container.TabItem {
		return container.NewTabItem(name, container.NewVScroll(look.Inset(content)))
	}
	e.tabs = container.NewAppTabs(tab("Preset", e.preset.box), tab("Terrain", e.terrain.box), tab("Scales", e.newSectionBox("scales")),
		container.NewTabItem("Erosion", e.erosion.content), container.NewTabItem("Masks", e.masks.scroll), tab("View", e.view.box))
	e.menus = newMenus(e)
	side := look.Wide(panelWidth, container.NewBorder(nil, e.output.bar, nil, nil, e.tabs))
	stage := e.workspace.content()
	e.window.SetContent(container.NewBorder(nil, container.NewVBox(widget.NewSeparator(), container.NewBorder(nil, nil, container.NewHBox(e.film.strip, e.exporter.strip), nil, e.status.bar)), nil, side, stage))
	e.window.SetPadded(false)
	e.keeper.restore()
	e.window.SetMaster()
	e.window.SetCloseIntercept(e.quit)
	e.window.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) {
		if len(dropped) > 0 && e.promptKeys == nil {
			e.projects.open(dropped[0].Path())
		}
	})
	e.follow()
	return e, nil
}

// start begins the background work, once Fyne can take calls from it.
func (e *editor) start(ctx context.Context) {
	e.projects.tellOfCrash()
	e.projects.findOrphans(nil)
	go func() {
		defer crash.Guard()
		ticker := time.NewTicker(tick)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				e.onMain(e.leave)
				return
			case <-e.closing:
				return
			case <-e.changed:
				e.onMain(e.follow)
			case <-ticker.C:
				e.onMain(e.follow)
			}
		}
	}()
}

// onMain runs a job on Fyne's thread and waits for it, so that jobs never pile up. It gives up once the editor is closing.
func (e *editor) onMain(job func()) {
	isClosing := func() bool {
		select {
		case <-e.closing:
			return true
		default:
			return false
		}
	}
	if isClosing() {
		return
	}
	done := make(chan struct{})
	fyne.Do(func() {
		if !isClosing() {
			job()
		}
		close(done)
	})
	select {
	case <-done:
	case <-e.closing:
	}
}

// post may be called from any goroutine.
func (e *editor) post(message document.Message) {
	e.inbox.Lock()
	defer e.inbox.Unlock()
	e.inbox.messages = append(e.inbox.messages, message)
}

// follow brings the widgets up to date.
func (e *editor) follow() {
	state, settled := e.doc.Settled()
	if state != e.shown {
		old := e.shown
		e.shown = state
		e.output.show(state, settled)
		if old == nil || old.Recipe != state.Recipe {
			e.preset.show(state)
			e.masks.show(state)
			e.erosion.show(state)
			e.terrain.show(state)
		}
		// A value on its way to the engine must not be pushed back by an older state.
		if settled {
			for _, c := range e.controls {
				c.show(state)
			}
		}
	}
	e.workspace.show(state)
	e.builds.show(state, settled)
	e.film.show()
	e.exporter.show()
	e.menus.show()

	e.inbox.Lock()
	messages := e.inbox.messages
	e.inbox.messages = nil
	e.inbox.Unlock()
	for _, message := range messages {
		e.tell(message)
	}
	e.status.show(state, e.film.strip.Visible() || e.exporter.strip.Visible())
	e.projects.show(state, settled)
	e.keeper.follow()
	e.showNotices()
}

func (e *editor) tell(message document.Message) {
	defer e.projects.hear(message)
	if message.Err != nil && e.complain(message.Key, message.Err) {
		return
	}
	switch unusual, isUnusual := errors.AsType[*document.UnusualFiles](message.Err); {
	case isUnusual:
		e.queue(unusual.Error(), func() {
			e.confirm("Open", sentence(unusual.Error())+" Open it only if you trust it: what it reads goes into your project and your exports.",
				func() { e.doc.Open(unusual.Recipe, unusual.Pairs...) })
		})
	case message.Shared != "":
		e.notice("Open Twice", filepath.Base(message.Shared)+" is open in another Gully window too. The two do not see each other's work. "+
			"If both save, the second is asked before it replaces anything.")
	case errors.Is(message.Err, project.ErrChanged): // the save asks
	case message.Err == nil && message.Opened != "": // the news has come before
	case message.Err == nil:
		e.status.say(message.Text)
		e.exporter.hear(message.Exported)
		for _, c := range e.controls {
			c.Explain()
		}
	case message.Ambiguous != "":
		e.importFile(message.Ambiguous, message.Opened == "")
	default:
		e.showError(message.Err)
	}
}

// complain shows an error under the controls of a key, if it has any.
func (e *editor) complain(key string, err error) (shown bool) {
	for _, c := range e.controls {
		if c.key == key {
			c.Complain(err)
			shown = true
		}
	}
	return shown
}
