package app

import (
	"errors"
	"path/filepath"
	"sync"

	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
)

// inbox keeps messages from any goroutine until the next tick.
type inbox struct {
	mutex    sync.Mutex
	messages []document.Message
}

func (i *inbox) post(message document.Message) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.messages = append(i.messages, message)
}

func (i *inbox) postNews(text string) { i.post(document.Message{Text: text}) }

func (i *inbox) take() []document.Message {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	messages := i.messages
	i.messages = nil
	return messages
}

// handleMessage passes a message to the part that shows it.
func (e *editor) handleMessage(m document.Message) {
	switch unusual, isUnusual := errors.AsType[*document.UnusualFiles](m.Err); {
	case m.Err != nil && e.controls.ShowError(m.Key, m.Err):
	case isUnusual:
		e.dialogs.Queue(unusual.Error(), func() {
			question := words.Sentence(unusual.Error()) +
				" Open it only if you trust it: what it reads goes into your project and your exports."
			e.dialogs.Confirm("Open", question, func() { e.doc.Open(unusual.Recipe, unusual.Pairs...) })
		})
	case m.Shared != "":
		e.dialogs.Notify("Open Twice", filepath.Base(m.Shared)+" is open in another Gully window too. "+
			"The two do not see each other's work. If both save, the second is asked before it replaces anything.")
	case errors.Is(m.Err, project.ErrChanged): // the projects' dialogs ask what to do
	case m.Err == nil && m.Opened != "": // an earlier message has had the text
	case m.Err == nil:
		e.status.Say(m.Text)
		if m.Exported != nil {
			e.exporter.Exported(m.Exported)
		}
		e.controls.ClearErrors()
	case m.Ambiguous != "":
		e.importer.Open(m.Ambiguous, m.Opened == "")
	default:
		e.dialogs.ShowError(m.Err)
	}
	if m.Opened != "" && m.Err == nil && !project.Is(m.Opened) { // a project brings its own camera
		e.viewport.ResetCamera()
	}
	e.projects.HandleMessage(m)
}
