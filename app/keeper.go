package app

import (
	"cmp"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/settings"
)

const (
	keepInterval              = 2 * time.Second
	usualWidth, usualHeight   = 1280, 720
	widestSide, narrowestSide = 8192, 400 // points; beyond them a remembered size is a mistake
)

// keeper remembers the window's state from one start to the next.
type keeper struct {
	editor *editor
	settings.Settings
	written settings.Window
	checked time.Time
	failed  bool // whether the user has been told that nothing can be kept
}

// newKeeper returns the defaults beside an error.
func newKeeper(e *editor) (k *keeper, err error) {
	k = &keeper{editor: e}
	k.Settings, err = settings.Load(e.folders.Settings)
	k.failed = errors.Is(err, settings.ErrNewer)
	return k, err
}

// adjust gives a new document what has been remembered for it.
func (k *keeper) adjust(options *document.Options) {
	if slices.Contains(document.PreviewSizes, k.Preview) {
		options.Preview = k.Preview
	}
	if k.HistoryMiB > 0 {
		options.Budget = min(k.HistoryMiB, math.MaxInt>>20) << 20
	}
	options.Engine.Device = k.startingDevice(options.Engine.Device)
}

// restore is for when the widgets have been made.
func (k *keeper) restore() {
	e := k.editor
	if min(k.Width, k.Height) < narrowestSide || max(k.Width, k.Height) > widestSide {
		k.Width, k.Height = usualWidth, usualHeight
	}
	e.window.Resize(fyne.NewSize(float32(k.Width), float32(k.Height)))
	e.tabs.SelectIndex(max(0, slices.IndexFunc(e.tabs.Items, func(tab *container.TabItem) bool { return tab.Text == k.Panel })))
	for _, pace := range paces {
		if pace.time.String() == k.Pace {
			e.transport.pace.SetSelected(pace.name)
		}
	}
	here, _ := os.Getwd() // without one, the dialog chooses
	for _, folder := range []*string{&k.Folder, &k.ExportFolder} {
		if _, err := os.Stat(*folder); err != nil {
			*folder = ""
		}
	}
	e.files.folder = cmp.Or(k.Folder, here)
	k.written = k.present()
}

func (k *keeper) present() settings.Window {
	e, now := k.editor, k.Window
	size := e.window.Canvas().Size()
	now.Width, now.Height, now.Panel = int(size.Width), int(size.Height), e.tabs.Selected().Text
	now.Folder, now.Pace = e.files.folder, paces[e.transport.pace.SelectedIndex()].time.String()
	return now
}

// follow writes changes as they come, since a crash would lose them.
func (k *keeper) follow() {
	if time.Since(k.checked) >= keepInterval {
		k.checked = time.Now()
		k.write()
	}
}

func (k *keeper) write() {
	if now := k.present(); now != k.written {
		k.written = now
		k.change(func(s *settings.Settings) { s.Window = now })
	}
}

func (k *keeper) change(edit func(*settings.Settings)) {
	e := k.editor
	e.offMain(func() func() {
		err := settings.Change(e.folders.Settings, edit)
		return func() {
			if err != nil && !k.failed {
				k.failed = true
				e.notice("The Settings Are Not Kept", sentence(err.Error()))
			}
		}
	})
}

// changeRecent edits the list of recent files, in the menu and on disk.
func (k *keeper) changeRecent(edit func(*settings.Settings)) {
	old := k.Recent
	edit(&k.Settings)
	if !slices.Equal(old, k.Recent) {
		k.editor.menus.refill()
		k.change(edit)
	}
}
