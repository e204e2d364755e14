// Package settingsstore keeps the window's settings from one start to the next.
package settingsstore

import (
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/settings"
)

const writeInterval = 2 * time.Second

type Hooks struct {
	Collect       func(*settings.Window) // fills in what the widgets hold
	RecentChanged func()
	WriteFailed   func(error) // called once at most
}

// Store is the settings in memory. It writes changes as they come, since a crash would lose them.
type Store struct {
	Window settings.Window // may be changed at will
	Recent []string        // files, the latest first
	device string

	folder  string
	tasks   *task.Runner
	hooks   Hooks
	written settings.Window
	checked time.Time
	warned  bool // whether the user knows that nothing can be kept
}

// Load reads the settings in a folder. Beside an error it returns the defaults.
func Load(folder string, tasks *task.Runner, hooks Hooks) (*Store, error) {
	loaded, err := settings.Load(folder)
	s := &Store{
		Window: loaded.Window, Recent: loaded.Recent, device: loaded.Device,
		folder: folder, tasks: tasks, hooks: hooks, warned: errors.Is(err, settings.ErrNewer),
	}
	for _, folder := range []*string{&s.Window.Folder, &s.Window.ExportFolder} {
		if _, err := os.Stat(*folder); err != nil {
			*folder = ""
		}
	}
	return s, err
}

// Apply gives a new document what has been remembered for it. news, unless it is "", is for the user.
func (s *Store) Apply(options *document.Options) (news string) {
	if slices.Contains(document.PreviewSizes, s.Window.Preview) {
		options.Preview = s.Window.Preview
	}
	if s.Window.HistoryMiB > 0 {
		options.Budget = min(s.Window.HistoryMiB, math.MaxInt>>20) << 20
	}
	options.Engine.Device, news = startingDevice(options.Engine.Device, s.device)
	return news
}

// startingDevice returns the label of the GPU that the command line asks for, or else of the remembered one.
// If that has been unplugged it returns "", and the settings keep it for when it is back.
func startingDevice(asked, remembered string) (label, news string) {
	if asked == "" && remembered == "" {
		return "", ""
	}
	adapters, _ := gpu.Adapters()
	if asked != "" {
		if adapter, err := gpu.Choose(adapters, asked); err == nil {
			return adapter.Label, ""
		}
		return asked, "" // the engine refuses it
	}
	if !slices.ContainsFunc(adapters, func(a gpu.Adapter) bool { return a.Label == remembered }) {
		return "", "The graphics device " + remembered + " is not there, so the choice is automatic."
	}
	return remembered, ""
}

// MarkRestored is for when the widgets have their settings. Only what changes after that is written.
func (s *Store) MarkRestored() {
	s.hooks.Collect(&s.Window)
	s.written = s.Window
}

func (s *Store) Tick() {
	if time.Since(s.checked) >= writeInterval {
		s.checked = time.Now()
		s.Write()
	}
}

// Write stores the window's settings in the background, if they have changed.
func (s *Store) Write() {
	s.hooks.Collect(&s.Window)
	if now := s.Window; now != s.written {
		s.written = now
		s.change(func(stored *settings.Settings) { stored.Window = now })
	}
}

// SetDevice remembers the label of a GPU.
func (s *Store) SetDevice(label string) {
	s.change(func(stored *settings.Settings) { stored.Device = label })
}

// ChangeRecent edits the list of recent files, here and on disk, where another window may have added to it.
func (s *Store) ChangeRecent(edit func(*settings.Settings)) {
	edited := settings.Settings{Recent: s.Recent}
	edit(&edited)
	if !slices.Equal(edited.Recent, s.Recent) {
		s.Recent = edited.Recent
		s.hooks.RecentChanged()
		s.change(edit)
	}
}

func (s *Store) change(edit func(*settings.Settings)) {
	s.tasks.OffMain(func() func() {
		err := settings.Change(s.folder, edit)
		return func() {
			if err != nil && !s.warned {
				s.warned = true
				s.hooks.WriteFailed(err)
			}
		}
	})
}
